package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/permalink"
)

// clangChoice holds the flags that say how source is compiled.
type clangChoice struct {
	program string
	flags   []string
}

func (c *call) clangFlags() *clangChoice {
	choice := &clangChoice{}
	c.flags.StringVar(&choice.program, "clang", "", "the `PROGRAM` that compiles source; by default amdclang++, hipcc or clang on PATH")
	c.flags.StringArrayVar(&choice.flags, "clang-flag", nil, "pass one more `FLAG` to it, as in --clang-flag=--rocm-path=/opt/rocm")
	return choice
}

// openCompiled opens a source file as the user's compiler builds it.
func (c *call) openCompiled(operand string, choice *clangChoice, chosen choices) (*input, error) {
	if permalink.IsLink(operand) {
		return nil, linkNotCompiled()
	}
	text, err := c.readText(operand)
	if err != nil {
		return nil, err
	}
	clang, err := c.findClang(choice.program)
	if err != nil {
		return nil, err
	}
	options, err := overlay(engine.Options{}, []choices{c.announce(clang, chosen), chosen})
	if err != nil {
		return nil, err
	}
	compilation, object, err := c.compileSource(operand, text, options, clang, choice.flags)
	if err != nil {
		return nil, err
	}
	document, err := compilation.Open(object)
	if err != nil {
		return nil, &inputError{name: "the output of " + clang.path, err: err}
	}
	return &input{Document: document, name: displayName(operand)}, nil
}

func linkNotCompiled() error {
	return diag.Errorf(usageCode, "the source in a link is not compiled, since it could include any of your files").Try("Save it, and give its path.")
}

// compileSource gives the code object of a path or "-".
func (c *call) compileSource(operand, text string, options engine.Options, clang *compiler, extra []string) (*engine.Compilation, []byte, error) {
	project, err := c.diskProject(operand)
	if err != nil {
		return nil, nil, err
	}
	compilation, err := project.Compilation(diskPath(operand), text, options)
	if err != nil {
		return nil, nil, &inputError{name: displayName(operand), err: err}
	}
	// Paths are absolute, so that none can pass for a flag or a response file.
	top := diskTop(operand)
	args := slices.Clone(compilation.Flags)
	for _, folder := range compilation.Folders {
		args = append(args, "-I"+filepath.Join(top, folder))
	}
	for _, header := range compilation.Forced {
		args = append(args, "-include", filepath.Join(top, header))
	}
	file := operand
	if operand != "-" {
		file = filepath.Join(top, diskPath(operand))
	}
	if err := checkForShell(clang.path, append(args, file)); err != nil {
		return nil, nil, err
	}
	scratch, err := os.MkdirTemp("", "kernmap")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)
	output := filepath.Join(scratch, "kernel.o")
	args = slices.Concat(args, extra, []string{"-w", "-fno-caret-diagnostics", "-c", file, "-o", output})
	if err := c.runClang(clang.path, args, text); err != nil {
		return nil, nil, err
	}
	object, err := os.ReadFile(output)
	return compilation, object, err
}

// runClang does without ROCm's device libraries where they are missing. Code that links without them is the same code.
func (c *call) runClang(program string, args []string, text string) error {
	_, err := c.execute(program, args, []byte(text))
	if err == nil || !strings.Contains(err.Error(), "cannot find ROCm device library") {
		return err
	}
	c.warn(diag.Notef(diag.Compiler, "ROCm's device libraries are not found, so only code that calls nothing in them will link"))
	_, err = c.execute(program, append(args, "-nogpulib"), []byte(text))
	return err
}

// checkForShell guards hipcc, which hands its arguments to a shell. They may come from a stranger's compile commands.
func checkForShell(program string, args []string) error {
	if !strings.HasPrefix(filepath.Base(program), "hipcc") {
		return nil
	}
	plain := regexp.MustCompile(`^[\w+=,./:@-]*$`)
	for _, arg := range args {
		if !plain.MatchString(filepath.ToSlash(arg)) {
			return diag.Errorf(diag.CompilerFailed, "hipcc is not run, since it would let a shell read %.80q", arg).
				Try("Name the clang behind it with --clang, such as /opt/rocm/llvm/bin/clang++.")
		}
	}
	return nil
}
