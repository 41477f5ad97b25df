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

func verifyCommand() command {
	return command{
		name: "verify", operands: "FILE",
		summary: "compile IR with your own llc, and compare the object with the prediction",
		details: "The prediction is for the release that llc reports, or the nearest that kernmap knows, unless --llvm names another. " +
			"The exit code is 0 where the prediction holds, 1 where llc does something else, and 2 for an error.",
		examples: []string{
			"kernmap verify kernel.ll",
			"kernmap verify --llc /opt/rocm/llvm/bin/llc --preload 16 kernel.ll",
		},
		setup: setupVerify,
	}
}

func setupVerify(c *call) action {
	named := c.flags.String("llc", "", "the `PROGRAM` to compile with; by default llc on PATH, or the newest llc-N where that is missing or too old")
	opt := c.flags.String("opt", "", "the `PROGRAM` that --infer runs; by default the opt beside llc")
	write := c.comparisonFormats()
	chosen := c.optionFlags("", "kernel", "cpu", "llvm", "code-object", "os", "preload", "infer")
	return func(operands []string) error {
		llc, err := c.findLLC(*named, chosen["llvm"])
		if err != nil {
			return err
		}
		release := min(max(llc.release, target.Releases[0].Version), target.Newest().Version)
		note := diag.Notef(diag.Compiler, "compiling with %s, %s", llc.path, llc.version)
		if release != llc.release && chosen["llvm"] == "" {
			note.Try("kernmap has no rules for that release, and predicts by those of LLVM %d.", release)
		}
		c.warn(note)
		in, err := c.open(operands[0], choices{"llvm": strconv.Itoa(release)}, chosen)
		if err != nil {
			return err
		}
		build, err := in.Build()
		if err != nil {
			return in.fault(err)
		}
		object, err := c.compile(build, llc.path, cmp.Or(*opt, optBeside(llc.path)))
		if err != nil {
			return in.fault(err)
		}
		comparison, err := in.Verify(c.ctx, object)
		if side, ok := engine.FaultySide(err); ok && side == engine.New {
			return &inputError{name: "the output of " + llc.path, err: err}
		} else if err != nil {
			return in.fault(err)
		}
		if err := write(comparison, nil); err != nil || !comparison.Verdict.Differs() {
			return err
		}
		return errDiffers
	}
}

// compiler is an llc, with the version that it reports.
type compiler struct {
	path, version string
	release       int
}

// findLLC prefers the llc of the release that was asked for. Distributions install several, as llc-N.
func (c *call) findLLC(named, release string) (*compiler, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return nil, diag.Errorf(diag.NoLLC, "%s is not a program that can be run", named).Try("Give --llc the path of an llc.")
		}
		return c.identify(path)
	}
	var newest *compiler
	for _, name := range []string{"llc-" + release, "llc", newestLLC()} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		llc, err := c.identify(path)
		if err != nil || llc.release >= target.Releases[0].Version {
			return llc, err
		}
		if newest == nil || llc.release > newest.release {
			newest = llc
		}
	}
	if newest == nil {
		return nil, diag.Errorf(diag.NoLLC, "there is no llc on PATH").Try("Install LLVM, or name one with --llc, such as /opt/rocm/llvm/bin/llc.")
	}
	return newest, nil
}

func (c *call) identify(path string) (*compiler, error) {
	output, err := c.execute(path, []string{"--version"}, nil)
	if err != nil {
		return nil, err
	}
	found := regexp.MustCompile(`LLVM version (\d+)\S*`).FindStringSubmatch(string(output))
	if found == nil {
		return nil, diag.Errorf(diag.NoLLC, "%s does not report an LLVM version", path).Try("Give --llc the path of an llc.")
	}
	release, _ := strconv.Atoi(found[1]) // a number too large to read comes back as the largest
	return &compiler{path: path, version: found[0], release: release}, nil
}

func newestLLC() string {
	newest := 0
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(folder) // PATH often names folders that are not there
		for _, entry := range entries {
			if suffix, ok := strings.CutPrefix(entry.Name(), "llc-"); ok {
				version, _ := strconv.Atoi(suffix)
				newest = max(newest, version)
			}
		}
	}
	return "llc-" + strconv.Itoa(newest)
}

func optBeside(llc string) string {
	folder, name := filepath.Split(llc)
	return folder + "opt" + strings.TrimPrefix(name, "llc")
}

func (c *call) compile(build *engine.Build, llc, opt string) (object []byte, err error) {
	ir := []byte(build.IR)
	if build.Opt != nil {
		if ir, err = c.execute(opt, build.Opt, ir); err != nil {
			return nil, err
		}
	}
	return c.execute(llc, build.LLC, ir)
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
		if strings.Contains(strings.ToLower(line), "error") || strings.Contains(line, "Unknown command line") {
			cause = plain.Clip(strings.TrimSpace(line), 400)
			break
		}
	}
	return nil, diag.Errorf(diag.CompilerFailed, "%s failed: %s", filepath.Base(program), cause).
		Try("The command was: %s %s", program, strings.Join(args, " "))
}
