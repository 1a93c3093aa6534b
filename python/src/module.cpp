#include "tetray/error.h"
#include "threads.h"

NB_MODULE(_core, module) {
    using namespace tetray::python;
    // Daemon threads, and work that Ctrl-C left behind, rightly hold objects to the end.
    nb::set_leak_warnings(false);
    module.doc() = "The compiled part of tetray, which exports all of it.";
    module.attr("__version__") = TETRAY_VERSION;
    const nb::exception<tetray::Error> error(module, "Error", PyExc_RuntimeError);
    error.attr("__doc__") =
        "Bad data, an absent device or a passed limit. A call that raises it has changed nothing.";
    watch_threads();
    bind_models(module);
    bind_query_results(module);
    bind_queries(module);
    bind_copies(module);
    bind_scenes(module);
    bind_rendering(module);
    bind_cameras(module);
    bind_lidars(module);
    bind_scans(module);
    bind_scene_files(module);
}
