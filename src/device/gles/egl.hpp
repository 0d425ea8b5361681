#pragma once

// All that the back end needs of EGL. Another way to get a context would replace this file alone.

#include <memory>
#include <vector>

#include "device/candidate.hpp"

namespace matiz::device::gles {

/// An OpenGL ES 3 context with no window.
class EglContext {
 public:
  /// What a thread draws with.
  struct Current {
    void* display = nullptr;
    void* draw = nullptr;
    void* read = nullptr;
    void* context = nullptr;
  };

  /// One on each device that has OpenGL ES 3.
  static std::vector<std::unique_ptr<EglContext>> createAll(Search search);

  EglContext(void* display, void* context) : display_(display), context_(context) {}
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;
  ~EglContext();

  /// Makes this the calling thread's context, and returns what that was before.
  Current enter() const;
  void leave(const Current& before) const;

 private:
  void* display_;
  void* context_;
};

}  // namespace matiz::device::gles
