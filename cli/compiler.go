package cli

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/target"
	"kernmap/templates/plain"
)

// compiler is an llc or a clang, with the version that it reports.
type compiler struct {
	path, version string
	release       int
}

func oldestRelease() int { return target.Releases[0].Version }

// findCompiler gives the first of some programs whose release kernmap knows, else the newest, else nil.
// The pattern finds the version in a program's --version, with the release as its group.
func (c *call) findCompiler(pattern string, names ...string) (newest *compiler) {
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		output, _ := c.execute(path, []string{"--version"}, nil) // a failure has no output
		found := regexp.MustCompile(pattern).FindStringSubmatch(string(output))
		if found == nil {
			continue
		}
		release, _ := strconv.Atoi(found[1]) // a number too large to read comes back as the largest
		if newest == nil || release > newest.release {
			newest = &compiler{path: path, version: found[0], release: release}
		}
		if release >= oldestRelease() {
			break
		}
	}
	return newest
}

func (c *call) findClang(named string) (*compiler, error) {
	names := []string{"amdclang++", "hipcc", "clang", newestOnPath("clang")}
	if named != "" {
		names = []string{named}
	}
	if clang := c.findCompiler(`clang version (\d+)[.\d]*`, names...); clang != nil {
		return clang, nil
	}
	return nil, diag.Errorf(diag.NoClang, "no clang was found as %s", strings.Join(names[:min(len(names), 3)], " or ")).
		Try("Install ROCm or clang, or name one with --clang, such as /opt/rocm/bin/amdclang++.")
}

// findLLC prefers the llc of the release that was asked for. Distributions install several, as llc-N.
func (c *call) findLLC(named, release string) (*compiler, error) {
	names := []string{"llc-" + release, "llc", newestOnPath("llc")}
	fault := diag.Errorf(diag.NoLLC, "there is no llc on PATH").Try("Install LLVM, or name one with --llc, such as /opt/rocm/llvm/bin/llc.")
	if named != "" {
		names = []string{named}
		fault = diag.Errorf(diag.NoLLC, "%s is not a program that reports an LLVM version", named).Try("Give --llc the path of an llc.")
	}
	if llc := c.findCompiler(`LLVM version (\d+)\S*`, names...); llc != nil {
		return llc, nil
	}
	return nil, fault
}

// announce names the compiler, and chooses the release that is nearest to it, unless the user chose one.
func (c *call) announce(program *compiler, chosen choices) choices {
	release := min(max(program.release, oldestRelease()), target.Newest().Version)
	note := diag.Notef(diag.Compiler, "compiling with %s, %s", program.path, program.version)
	if release != program.release && chosen["llvm"] == "" {
		note.Try("kernmap has no rules for that release, and predicts by those of LLVM %d.", release)
	}
	c.warn(note)
	return choices{"llvm": cmp.Or(chosen["llvm"], strconv.Itoa(release))}
}

// newestOnPath gives the name with the highest number that a program is installed under, such as llc-22.
func newestOnPath(program string) string {
	newest := 0
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(folder) // PATH often names folders that are not there
		for _, entry := range entries {
			if suffix, ok := strings.CutPrefix(entry.Name(), program+"-"); ok {
				version, _ := strconv.Atoi(suffix)
				newest = max(newest, version)
			}
		}
	}
	return program + "-" + strconv.Itoa(newest)
}

func (c *call) execute(program string, args []string, input []byte) ([]byte, error) {
	command := exec.CommandContext(c.ctx, program, args...)
	var complaints bytes.Buffer
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaints
	output, err := command.Output()
	if err == nil {
		return output, nil
	}
	cause := err.Error()
	for line := range strings.Lines(complaints.String()) {
		if strings.HasPrefix(line, "In file included") {
			continue
		}
		if strings.Contains(strings.ToLower(line), "error") || strings.Contains(line, "Unknown command line") {
			cause = plain.Clip(withoutSecrets(strings.TrimSpace(line)), 400)
			break
		}
	}
	return nil, diag.Errorf(diag.CompilerFailed, "%s failed: %s", filepath.Base(program), cause).
		Try("The command was: %s %s", program, strings.Join(args, " "))
}

// withoutSecrets drops a compiler's message about a file that is not source. It would quote the file, and a stranger's #include can name any.
func withoutSecrets(complaint string) string {
	place := regexp.MustCompile(`^(.*?):\d+:\d+: (fatal )?error: `).FindStringSubmatch(complaint)
	if place == nil || place[1] == "<stdin>" {
		return complaint
	}
	if file, err := filepath.EvalSymlinks(place[1]); err == nil && engine.IsSourceFile(file) {
		return complaint
	}
	return "there is an error in " + place[1] + ", which is no source file"
}
