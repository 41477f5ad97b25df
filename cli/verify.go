package cli

import (
	"cmp"
	"path/filepath"
	"strings"

	"kernmap/engine"
	"kernmap/permalink"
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
