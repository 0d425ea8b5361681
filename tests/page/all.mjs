// One process, so that all tests share one browser and none runs beside another.

import { after } from 'node:test';
import { cleanUp } from './harness.mjs';
import './method.test.mjs';
import './player.test.mjs';
import './timing.test.mjs';
import './report.test.mjs';

after(cleanUp);
