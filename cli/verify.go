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
	"kernmap/templates/terminal"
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
	named := c.flags.String("llc", "", "the `PROGRAM` to compile with; by default llc on PATH, or else the newest llc-N")
	opt := c.flags.String("opt", "", "the `PROGRAM` that --infer runs; by default the opt beside llc")
	write := c.comparisonFormats()
	chosen := c.optionFlags("", "kernel", "cpu", "llvm", "code-object", "os", "preload", "infer")
	return func(operands []string) error {
		llc, err := findLLC(*named, chosen["llvm"])
		if err != nil {
			return err
		}
		release, err := c.releaseOf(llc, chosen["llvm"] != "")
		if err != nil {
			return err
		}
		in, err := c.open(operands[0], choices{"llvm": strconv.Itoa(release)}, chosen)
		if err != nil {
			return err
		}
		build, err := in.Build()
		if err != nil {
			return in.fault(err)
		}
		object, err := c.compile(build, llc, cmp.Or(*opt, optBeside(llc)))
		if err != nil {
			return in.fault(err)
		}
		comparison, err := in.Verify(c.ctx, object)
		if side, ok := engine.FaultySide(err); ok && side == engine.New {
			return &inputError{name: "the output of " + llc, err: err}
		} else if err != nil {
			return in.fault(err)
		}
		if err := write(comparison, nil); err != nil || !comparison.Verdict.Differs() {
			return err
		}
		return errDiffers
	}
}

// findLLC prefers the llc of the release that was asked for. Distributions install several, as llc-N.
func findLLC(named, release string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", diag.Errorf("no_llc", "%s is not a program that can be run", named).Try("Give --llc the path of an llc.")
		}
		return path, nil
	}
	for _, name := range []string{"llc-" + release, "llc", newestLLC()} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", diag.Errorf("no_llc", "there is no llc on PATH").Try("Install LLVM, or name one with --llc, such as /opt/rocm/llvm/bin/llc.")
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

// releaseOf gives the modelled release that is nearest to llc's own, and says which llc is used.
func (c *call) releaseOf(llc string, overridden bool) (int, error) {
	output, err := c.execute(llc, []string{"--version"}, nil)
	if err != nil {
		return 0, err
	}
	found := regexp.MustCompile(`LLVM version (\d+)\S*`).FindSubmatch(output)
	if found == nil {
		return 0, diag.Errorf("no_llc", "%s does not report an LLVM version", llc).Try("Give --llc the path of an llc.")
	}
	version, _ := strconv.Atoi(string(found[1])) // a number too large to read comes back as the largest
	nearest := min(max(version, target.Releases[0].Version), target.Releases[len(target.Releases)-1].Version)
	note := diag.Notef("compiler", "compiling with %s, %s", llc, found[0])
	if nearest != version && !overridden {
		note.Try("kernmap has no rules for that release, and predicts by those of LLVM %d.", nearest)
	}
	c.warn(note)
	return nearest, nil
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
			cause = terminal.Clip(strings.TrimSpace(line), 400)
			break
		}
	}
	return nil, diag.Errorf("compiler_failed", "%s failed: %s", filepath.Base(program), cause).
		Try("The command was: %s %s", program, strings.Join(args, " "))
}
