// Files as people save them, and what is left of ours when a command is cut short.

#include <csignal>
#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/program.hpp"

namespace matiz::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string replaced(std::string_view text, char from, std::string_view to) {
  std::string result;
  for (const char c : text) result += c == from ? to : std::string_view(&c, 1);
  return result;
}

std::string utf16(std::string_view latin1, bool isBigEndian) {
  std::string bytes = isBigEndian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : latin1) bytes += isBigEndian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

struct Sample {
  std::string extension;
  std::string text;  ///< In Latin-1.
  bool isModel = false;
};

const std::vector<Sample> kSamples{
    {"glsl",
     "// caf\xE9\n#define GAIN 0.75\nvoid mainImage(out vec4 c, vec2 p) {\n"
     "  c = vec4(p / 8.0 * GAIN, 0.25, 1);\n}\n"},
    {"wgsl",
     "// caf\xE9\n@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {\n"
     "  return vec4f(p.xy * 0.125, 0.25, 1);\n}\n"},
    {"toml", "# caf\xE9's\nversion = 1\ntime = 1.25\n[[pass]]\nshader = \"../good.glsl\"\n"},
    {"obj", "# caf\xE9\nv 0 0 0\nv 1.5 0 0.25\nv 0.5 1.25 0\nf 1 2 3\n", true},
    {"ply",
     "ply\nformat ascii 1.0\ncomment caf\xE9\nelement vertex 3\nproperty float x\n"
     "property float y\nproperty float z\nelement face 1\n"
     "property list uchar int vertex_indices\nend_header\n0 0 0\n1.5 0 0.25\n0.5 1.25 0\n3 0 1 2\n",
     true},
    {"stl",
     "solid caf\xE9\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0.25\n"
     "vertex 0.5 1.25 0\nendloop\nendfacet\nendsolid\n",
     true},
};

class Files : public ProgramTest {
 protected:
  Result render(const std::string& path) {
    return run({"render", path, "--backend", "sim", "--size", "8x8", "-o", "out/a.png"});
  }

  std::string pictureOf(const std::string& path, const std::string& bytes) {
    folder.write(path, bytes);
    const Result result = render(path);
    EXPECT_EQ(result.exitCode, 0) << result.err;
    return folder.read("out/a.png");
  }

  std::string complaintAbout(const std::string& path, const std::string& bytes) {
    folder.write(path, bytes);
    const Result result = render(path);
    EXPECT_EQ(result.exitCode, 2);
    return result.err;
  }
};

TEST_F(Files, GiveTheSamePictureHoweverTheyWereSaved) {
  for (const auto& [extension, latin1, isModel] : kSamples) {
    const std::string text = replaced(latin1, '\xE9', "\u00E9");
    std::vector<std::pair<std::string, std::string>> forms{
        {"Latin-1, no final newline", latin1.substr(0, latin1.size() - 1)},
        {"a byte order mark, CRLF", "\xEF\xBB\xBF" + replaced(text, '\n', "\r\n")},
        {"UTF-16 LE", utf16(latin1, false)},
        {"UTF-16 BE", utf16(latin1, true)},
        {"no-break spaces", replaced(text, ' ', "\u00A0")},
    };
    if (extension != "toml") forms.emplace_back("CR", replaced(text, '\n', "\r"));
    if (isModel) forms.emplace_back("decimal commas", replaced(text, '.', ","));

    std::string oddPath = "d\u00E9j\u00E0 vu/my file.";
    for (const char c : extension) oddPath += static_cast<char>(c - 'a' + 'A');
    const std::string expected = pictureOf("in/a." + extension, text);
    for (const auto& [form, bytes] : forms) {
      SCOPED_TRACE(testing::Message() << extension << ": " << form);
      EXPECT_TRUE(pictureOf(oddPath, bytes) == expected);
    }
  }
}

TEST_F(Files, StagesPairUpInCapitalsToo) {
  folder.write("A.VERT", "void main() { gl_Position = oops; }");
  EXPECT_THAT(complaintAbout("A.FRAG", "void main() { gl_FragColor = vec4(1.0); }"),
              HasSubstr("A.VERT:1:"));
}

TEST_F(Files, NamesKeepTheirNoBreakSpacesAndCommas) {
  const std::string ramp = pictureOf("a\u00A0b.glsl", kGood);
  EXPECT_TRUE(ramp ==
              pictureOf("a.toml", "version = 1 # it's\n[[pass]]\nshader = \"a\u00A0b.glsl\"\n"));

  const std::string model = "usemtl red\n" + kSamples[3].text;
  folder.write("a.mtl", "newmtl red\nKd 0.75 0.25 0\n");
  folder.write("1,5\u00A0a.mtl", "newmtl red\nKd 0,75 0,25 0\n");
  const std::string red = pictureOf("a.obj", "mtllib a.mtl\n" + model);
  EXPECT_TRUE(pictureOf("a.obj", "mtllib 1,5\u00A0a.mtl\n" + model) == red);
  EXPECT_FALSE(pictureOf("a.obj", model) == red);
}

TEST_F(Files, AnAmbiguousCommaIsNamed) {
  EXPECT_THAT(complaintAbout("a.obj", "v 0 0 0\nv 1,5,0\nv 0 1 0\nf 1 2 3\n"),
              HasSubstr("a.obj:2:3: error: expected a number; put spaces between numbers"));
  EXPECT_THAT(complaintAbout("a.toml", "version = 1\ntime = 1,5\n"),
              HasSubstr("write 1.5 with a point"));
}

TEST_F(Files, AFullDiskKeepsTheEarlierOnes) {
  folder.write("out/good.wgsl", "earlier");
  // Room for its message, and not for its files.
  limits = {{RLIMIT_FSIZE, 200}};
  const Result result = run({"compile", "good.glsl", "--to", "wgsl", "-o", "out"});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.err, HasSubstr("cannot write 'out/good.wgsl'"));
  EXPECT_EQ(result.out, "");
  EXPECT_EQ(folder.read("out/good.wgsl"), "earlier");
  EXPECT_THAT(folder.list("out"), ElementsAre("good.wgsl"));
}

TEST_F(Files, AnInterruptWhileWritingLeavesThemWhole) {
  ASSERT_EQ(run({"compile", "good.glsl", "--to", "wgsl", "-o", "whole"}).exitCode, 0);
  folder.write("out/good.wgsl", "earlier");
  // The program waits for a reader of this pipe, before it begins the other file.
  const std::string pipe = folder.path("out/good.layout.json");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int process = start({"compile", "good.glsl", "--to", "wgsl", "-o", "out"});
  // The system interrupts it at the moment that it creates a file in the folder.
  const int watched = open(folder.path("out").c_str(), O_RDONLY);
  EXPECT_EQ(fcntl(watched, F_SETSIG, SIGINT), 0);
  EXPECT_EQ(fcntl(watched, F_SETOWN, process), 0);
  EXPECT_EQ(fcntl(watched, F_NOTIFY, DN_CREATE), 0);
  std::ostringstream layout;
  layout << std::ifstream(pipe).rdbuf();
  EXPECT_EQ(finish(process).exitCode, -SIGINT);
  close(watched);
  EXPECT_EQ(layout.str(), folder.read("whole/good.layout.json"));
  EXPECT_EQ(folder.read("out/good.wgsl"), folder.read("whole/good.wgsl"));
  EXPECT_THAT(folder.list("out"), ElementsAre("good.layout.json", "good.wgsl"));
}

TEST_F(Files, AnInterruptEndsTheWaitForAPipe) {
  std::string body;
  for (int i = 0; i < 60; ++i)
    body += "c += sin(c) * 0.123456 + p.xyxy * 0.654321 + cos(c.yzwx);\n";
  folder.write("long.glsl", "void mainImage(out vec4 c, vec2 p) {\n" + body + body + "}\n");
  folder.write("out/long.layout.json", "earlier");
  const std::string pipe = folder.path("out/long.wgsl");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  // It holds less than the shader, and is never read.
  pollfd reader{open(pipe.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), POLLIN, 0};
  ASSERT_EQ(fcntl(reader.fd, F_SETPIPE_SZ, 4096), 4096);
  const int process = start({"compile", "long.glsl", "--to", "wgsl", "-o", "out"});
  EXPECT_EQ(poll(&reader, 1, 30'000), 1);
  kill(process, SIGINT);
  pollfd hangUp{reader.fd, 0, 0};
  EXPECT_EQ(poll(&hangUp, 1, 30'000), 1);
  close(reader.fd);
  EXPECT_EQ(finish(process).exitCode, -SIGINT);
  EXPECT_EQ(folder.read("out/long.layout.json"), "earlier");
  EXPECT_THAT(folder.list("out"), ElementsAre("long.layout.json", "long.wgsl"));
}

}  // namespace
}  // namespace matiz::cli
