#include <new>

#include "core/fail.h"
#include "io/baked/is_baked_file.h"
#include "io/model_file.h"
#include "io/sequence.h"
#include "tetray/io.h"

namespace tetray {

Model load(const std::filesystem::path& path, const LoadOptions& options) {
    try {
        if (baked::is_baked_file(path)) return load_asset(path).model();
        Model model = is_sequence(path) ? read_sequence(path, options)
                                        : read_model_file(path, options, Purpose::model).model;
        model.name = path.filename().string();
        return model;
    } catch (const std::bad_alloc&) {
        fail("{}: there is not enough memory to read it", path.string());
    }
}

}  // namespace tetray
