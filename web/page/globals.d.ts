// What the page tells a script that opened it with `#run`.

interface Window {
  matizResult?: import('./study/types.js').Diagnosis;
  matizError?: string;
  matizProgress?: string;
}
