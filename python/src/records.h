// Structs as frozen Python classes, with keyword arguments, `replace`, equality, a repr and pickling.
// Since they never change, their arrays can be views, and work without the GIL can read them.
#pragma once

#include <functional>

#include "functions.h"

namespace tetray::python {

struct Field {
    const char* name;
    const char* doc;
    std::string given_type, type;
    std::function<nb::object(const void* record, nb::handle owner)> get;
    std::function<void(void* record, nb::handle value, Name name)> set;
};

/// Fields are set from the last to the first. The first `required` must be given, and the first `positional`
/// need no keyword. `construct` makes the default, or a copy if it is given an original.
void define_record(nb::handle type, std::vector<Field> fields, std::size_t required, std::size_t positional,
                   void (*construct)(void* place, const void* original));

/// It does not depend on the record's type, so that few copies of it are compiled.
template <class Member>
Field field_at(const char* name, std::size_t offset, const char* doc) {
    return {name,
            doc,
            Codec<Member>::annotation(true),
            Codec<Member>::annotation(false),
            [offset](const void* record, nb::handle owner) {
                return get(*reinterpret_cast<const Member*>(static_cast<const std::byte*>(record) + offset),
                           owner);
            },
            [offset](void* record, nb::handle value, Name own) {
                *reinterpret_cast<Member*>(static_cast<std::byte*>(record) + offset) =
                    read<Member>(value, own);
            }};
}

template <class T>
class Record {
public:
    Record(nb::module_& module, const char* name, const char* doc)
        : class_(module, name, doc, nb::is_final()) {}

    template <class Member, class Base>
    Record& field(const char* name, Member Base::* member, const char* doc) {
        fields_.push_back(field_at<Member>(name, offset_of<T, Member>(member), doc));
        return *this;
    }

    template <class Member, class Part>
    Record& field(const char* name, Part T::* part, Member Part::* member, const char* doc) {
        fields_.push_back(field_at<Member>(name, offset_of(part) + offset_of(member), doc));
        return *this;
    }

    /// A field that has another form in Python.
    Record& field(const char* name, std::string given_type, std::string type,
                  nb::object (*get)(const T&, nb::handle owner), void (*set)(T&, nb::handle, Name),
                  const char* doc) {
        fields_.push_back(
            {name, doc, std::move(given_type), std::move(type),
             [get](const void* record, nb::handle owner) {
                 return get(*static_cast<const T*>(record), owner);
             },
             [set](void* record, nb::handle value, Name own) { set(*static_cast<T*>(record), value, own); }});
        return *this;
    }

    /// The fields so far must be given.
    Record& required() {
        required_ = fields_.size();
        return positional();
    }

    /// The fields so far need no keyword.
    Record& positional() {
        positional_ = fields_.size();
        return *this;
    }

    nb::class_<T> finish() {
        define_record(
            class_, std::move(fields_), required_, positional_, [](void* place, const void* original) {
                original != nullptr ? new (place) T(*static_cast<const T*>(original)) : new (place) T{};
            });
        return class_;
    }

private:
    nb::class_<T> class_;
    std::vector<Field> fields_;
    std::size_t required_ = 0, positional_ = 0;
};

}  // namespace tetray::python
