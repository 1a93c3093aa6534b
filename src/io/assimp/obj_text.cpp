#include "io/assimp/obj_text.h"

#include "core/fail.h"
#include "io/assimp/words.h"

namespace tetray::assimp {
namespace {

/// Enough of a damaged word to recognise it.
constexpr std::size_t quoted_length = 40;

class ObjScanner {
public:
    explicit ObjScanner(Purpose purpose) : purpose_(purpose) {}

    void read_statement(std::string_view line) {
        const std::string_view keyword = take_word(line);
        if (keyword == "v") {
            read_vertex(without_comment(line));
        } else if (keyword == "f") {
            read_face(without_comment(line));
        } else if (keyword == "vt" || keyword == "vn") {
            if (purpose_ != Purpose::later_frame) read_attribute(keyword, without_comment(line));
        } else if (keyword == "usemtl") {
            if (purpose_ != Purpose::later_frame) keep(keyword, trim(line));
        } else if (keyword == "mtllib" && purpose_ != Purpose::later_frame) {
            obj.libraries.emplace_back(trim(line));
        }
    }

    ObjText obj;
    std::size_t highest_vertex = 0;  ///< Counted from 1.

private:
    static std::string_view without_comment(std::string_view line) {
        return trim(line.substr(0, line.find('#')));
    }

    void keep(std::string_view keyword, std::string_view rest) {
        obj.text.append(keyword).append(" ").append(rest).append("\n");
    }

    /// Three coordinates, and perhaps a weight or a colour. Weights and alphas are dropped.
    void read_vertex(std::string_view numbers) {
        std::string_view rest = numbers;
        std::size_t count = 0;
        std::size_t kept = 0;
        std::array<double, 3> position{};
        for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
            const std::optional<double> number = to_number<double>(word);
            if (!number) fail("{:?} is not a number", word.substr(0, quoted_length));
            if (count < position.size()) position[count] = *number;
            ++count;
            if (count == 3 || count == 6) kept = numbers.size() - rest.size();
        }
        if (count < 3) fail("a vertex has {} coordinates, but needs 3", count);
        ++obj.topology.vertex_count;
        obj.positions.push_back({position[0], position[1], position[2]});
        keep("v", numbers.substr(0, kept));
    }

    void read_attribute(std::string_view keyword, std::string_view numbers) {
        keep(keyword, numbers);
        ++attribute_counts_[keyword == "vt" ? 0 : 1];
        // The format lets v be left out, but assimp does not.
        if (keyword == "vt" && std::ranges::none_of(numbers, is_blank))
            obj.text.insert(obj.text.size() - 1, " 0");
    }

    /// `rest` follows a corner's vertex, as in "/2/5". Indices into a list that is absent are ignored.
    void check_attributes(std::string_view rest) const {
        for (std::size_t kind = 0; kind < 2 && !rest.empty(); ++kind) {
            const std::string_view digits = rest.substr(1, rest.find('/', 1) - 1);
            rest.remove_prefix(1 + digits.size());
            const std::int64_t number = to_number<std::int32_t>(digits).value_or(0);
            const std::int64_t count = attribute_counts_[kind];
            if (count == 0 || std::abs(number) <= count) continue;
            fail("a face uses {} {}, but only {} come before it", kind == 0 ? "vt" : "vn", number, count);
        }
    }

    void read_face(std::string_view corners) {
        corners_.clear();
        positions_only_.clear();
        std::string_view rest = corners;
        for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
            const std::string_view digits = word.substr(0, word.find('/'));
            std::int64_t number = to_number<std::int32_t>(digits).value_or(0);
            if (number < 0) number += static_cast<std::int64_t>(obj.topology.vertex_count) + 1;
            if (number <= 0) fail("{:?} does not name a vertex", word.substr(0, quoted_length));
            corners_.push_back(number - 1);
            check_attributes(word.substr(digits.size()));
            highest_vertex = std::max<std::size_t>(highest_vertex, number);
            if (purpose_ == Purpose::later_frame) positions_only_.append(digits).append(" ");
        }
        if (corners_.size() < 3) fail("a face has {} corners, but needs at least 3", corners_.size());
        obj.topology.add_face(corners_);
        keep("f", purpose_ == Purpose::later_frame ? trim(positions_only_) : corners);
    }

    Purpose purpose_;
    std::array<std::int64_t, 2> attribute_counts_{};  ///< Of vt and vn so far.
    std::vector<std::uint32_t> corners_;
    std::string positions_only_;
};

}  // namespace

std::vector<Vec3d> ObjText::corner_positions() const {
    std::vector<Vec3d> corners;
    corners.reserve(topology.faces.size());
    for (Span<const std::uint32_t> rest = topology.faces; !rest.empty(); rest = rest.subspan(1 + rest[0])) {
        for (const std::uint32_t vertex : rest.subspan(1, rest[0])) corners.push_back(positions[vertex]);
    }
    return corners;
}

ObjText read_obj_text(std::string_view file, Purpose purpose) {
    ObjScanner scanner(purpose);
    scanner.obj.text.reserve(file.size());
    std::string joined;
    for (std::size_t number = 1; !file.empty(); ++number) {
        std::string_view line = trim(take_line(file));
        if (line.starts_with('#')) continue;
        if (line.ends_with('\\') && !file.empty()) {
            joined.append(line).back() = ' ';
            continue;
        }
        if (!joined.empty()) line = joined.append(line);
        try {
            scanner.read_statement(line);
        } catch (const Error& error) {
            fail("line {}: {}", number, error.what());
        }
        joined.clear();
    }
    const FileTopology& topology = scanner.obj.topology;
    if (topology.triangle_count == 0) fail("the scene has no triangles");
    if (scanner.highest_vertex > topology.vertex_count) {
        fail("a face uses vertex {}, but there are only {}", scanner.highest_vertex, topology.vertex_count);
    }
    return std::move(scanner.obj);
}

}  // namespace tetray::assimp
