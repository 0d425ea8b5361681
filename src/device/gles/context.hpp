#pragma once

#include <memory>
#include <mutex>
#include <string_view>

#include "base/error.hpp"
#include "device/gles/egl.hpp"

namespace matiz::device::gles {

/// What a driver has beyond OpenGL ES 3.0. libepoxy aborts on a call that it lacks.
struct Features {
  bool es31 = false;
  bool baseVertex = false;
  bool copyImage = false;
  bool blendByAttachment = false;
  bool anisotropy = false;
  bool biasClamp = false;
  bool fractionalViewport = false;
};

/// A context that any thread may use, one at a time. Between passes, its fixed-function state is
/// GL's default.
class Context {
 public:
  /// GL may be called while one lives. The thread then gets its own context back.
  class Lock {
   public:
    explicit Lock(const Context& context)
        : guard_(context.mutex_), egl_(*context.egl_), before_(egl_.enter()) {}
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock() { egl_.leave(before_); }

   private:
    std::lock_guard<std::recursive_mutex> guard_;
    const EglContext& egl_;
    EglContext::Current before_;
  };

  explicit Context(std::unique_ptr<EglContext> egl);

  const DeviceInfo& info() const { return info_; }
  const Features& has() const { return features_; }

  /// Throws a device Error if a call has failed since the last check.
  void check(std::string_view doing) const;

  /// Destroys an owner of GL objects. Where the context is lost, they went with it.
  template <class Owner>
  void dispose(std::unique_ptr<Owner>& owner) const noexcept {
    try {
      const Lock lock(*this);
      owner.reset();
    } catch (const Error&) {
      owner.reset();
    }
  }

 private:
  std::unique_ptr<EglContext> egl_;
  mutable std::recursive_mutex mutex_;
  DeviceInfo info_;
  Features features_;
};

/// An input Error for what a frame may hold, and this back end cannot run.
Error unsupported(std::string_view what);

}  // namespace matiz::device::gles
