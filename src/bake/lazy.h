// Values that are made when first asked for. Threads that ask meanwhile help to make them.
#pragma once

#include <tbb/collaborative_call_once.h>

#include <atomic>
#include <map>
#include <mutex>

namespace tetray {

template <class T>
class Lazy {
public:
    /// If `make` throws, the next call tries again.
    template <class Make>
    const T& get(const Make& make) {
        tbb::collaborative_call_once(once_, [&] {
            value_ = make();
            is_made_ = true;
        });
        return value_;
    }

    /// Null until it is made.
    const T* peek() const { return is_made_ ? &value_ : nullptr; }

private:
    tbb::collaborative_once_flag once_;
    std::atomic<bool> is_made_ = false;
    T value_{};
};

template <class Key, class T>
class LazyMap {
public:
    template <class Make>
    const T& get(const Key& key, const Make& make) {
        std::unique_lock lock(mutex_);
        Lazy<T>& entry = entries_[key];
        lock.unlock();
        return entry.get(make);
    }

    /// Calls `visit(key, value)` for each that is made.
    template <class Visit>
    void for_each(const Visit& visit) {
        const std::scoped_lock lock(mutex_);
        for (const auto& [key, entry] : entries_) {
            if (const T* value = entry.peek()) visit(key, *value);
        }
    }

private:
    std::mutex mutex_;
    std::map<Key, Lazy<T>> entries_;
};

}  // namespace tetray
