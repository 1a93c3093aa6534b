// A query's arguments, broadcast against each other as in NumPy.
#pragma once

#include "arrays.h"
#include "tetray/batches.h"

namespace tetray::python {

class Batch {
public:
    /// The arguments that rays and points share.
    struct Limits {
        nb::handle time, mask;
    };

    Batch(const Device& device, nb::handle origins, nb::handle directions, nb::handle tmin, nb::handle tmax,
          Limits limits);
    Batch(const Device& device, nb::handle points, nb::handle radius, Limits limits);
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    Call call;
    Shape shape;
    RayArrays arrays;

private:
    struct Column {
        Array array;
        Strided* strided;
        Number number;
        bool is_vector;
    };

    template <class T>
    void add_vector(nb::handle value, const char* name, Strided& strided, Vector3<T>& shared);
    void add_number(nb::handle value, const char* name, Strided& strided, float& shared);
    void add_column(Column column);
    void finish(Limits limits);
    bool describe(const Column& column) const;

    std::vector<Column> columns_;
};

/// Calls `work(first, count)` over a batch, in slices so short that Ctrl-C is soon noticed. It needs no GIL.
/// `cost` is that of an item, in rays.
void in_slices(const Device& device, std::size_t size, std::size_t cost,
               const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace tetray::python
