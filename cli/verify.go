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
	"kernmap/permalink"
	"kernmap/templates/plain"
)

func verifyCommand() command {
	return command{
		name: "verify", operands: "FILE",
		summary: "compile IR or source with your own compiler, and compare that with the prediction",
		details: "The prediction is for the release that llc or clang reports, or the nearest that kernmap knows, unless --llvm names another. " +
			"The exit code is 0 where the prediction holds, 1 where the compiler does something else, and 2 for an error.",
		examples: []string{
			"kernmap verify kernel.ll",
			"kernmap verify -I include kernel.hip",
			"kernmap verify --llc /opt/rocm/llvm/bin/llc --preload 16 kernel.ll",
		},
		setup: setupVerify,
	}
}

func setupVerify(c *call) action {
	named := c.flags.String("llc", "", "the `PROGRAM` that compiles IR; by default llc on PATH, or the newest llc-N where that is missing or too old")
	opt := c.flags.String("opt", "", "the `PROGRAM` that --infer runs; by default the opt beside llc")
	clang := c.clangFlags()
	write := c.comparisonFormats()
	chosen := c.optionFlags("", "kind", "kernel", "cpu", "llvm", "code-object", "os", "preload", "infer", "define", "host-abi", "std")
	return func(operands []string) error {
		first, err := c.open(operands[0], chosen)
		if err != nil {
			return err
		}
		isSource := first.Has(engine.Estimated)
		var program *compiler
		switch {
		case isSource && permalink.IsLink(operands[0]):
			err = linkNotCompiled()
		case isSource:
			program, err = c.findClang(clang.program)
		default:
			program, err = c.findLLC(*named, chosen["llvm"])
		}
		if err != nil {
			return err
		}
		in, err := first.under(c.announce(program, chosen))
		if err != nil {
			return err
		}
		var object []byte
		if isSource {
			_, object, err = c.compileSource(operands[0], in.Text, in.Options, program, clang.flags)
		} else {
			object, err = c.compileIR(in, program.path, cmp.Or(*opt, optBeside(program.path)))
		}
		if err != nil {
			return err
		}
		comparison, err := in.Verify(c.ctx, object)
		if side, ok := engine.FaultySide(err); ok && side == engine.New {
			return &inputError{name: "the output of " + program.path, err: err}
		} else if err != nil {
			return in.fault(err)
		}
		if err := write(comparison, nil); err != nil || !comparison.Verdict.Differs() {
			return err
		}
		return errDiffers
	}
}

// under reads a text again, with more choices.
func (in *input) under(layers ...choices) (*input, error) {
	options, err := overlay(in.Options, layers)
	if err != nil || in.Has(engine.Binary) {
		return in, err
	}
	document, err := engine.Open([]byte(in.Text), options)
	return &input{Document: document, name: in.name}, in.fault(err)
}

func oldestRelease() int { return target.Releases[0].Version }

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

// compiler is an llc or a clang, with the version that it reports.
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
	for _, name := range []string{"llc-" + release, "llc", newestOnPath("llc")} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		llc, err := c.identify(path)
		if err != nil || llc.release >= oldestRelease() {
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

func optBeside(llc string) string {
	folder, name := filepath.Split(llc)
	return folder + "opt" + strings.TrimPrefix(name, "llc")
}

func (c *call) compileIR(in *input, llc, opt string) ([]byte, error) {
	build, err := in.Build()
	if err != nil {
		return nil, in.fault(err)
	}
	ir := []byte(build.IR)
	if build.Opt != nil {
		ir, err = c.execute(opt, build.Opt, ir)
		if err != nil {
			return nil, in.fault(err)
		}
	}
	object, err := c.execute(llc, build.LLC, ir)
	return object, in.fault(err)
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
