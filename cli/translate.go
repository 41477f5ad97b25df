package cli

import (
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
)

// translator is a program of the user's that turns another form of LLVM IR into its text.
type translator struct {
	form, program string
	args          []string
}

// translatorFor gives nil for content that kernmap reads itself.
func translatorFor(name string, content *io.SectionReader) *translator {
	if engine.IsSourceFile(name) {
		return nil
	}
	head := startOf(content, 64)
	// Code objects and IR dumps tell at once that they are no MLIR.
	if !strings.HasPrefix(head, "\x7fELF") && !strings.HasPrefix(head, "; ModuleID") {
		head = startOf(content, 64<<10)
	}
	switch {
	case strings.HasPrefix(head, "BC\xc0\xde"), strings.HasPrefix(head, "\xde\xc0\x17\x0b"):
		return &translator{"LLVM bitcode", "llvm-dis", []string{"-o", "-"}}
	case engine.IsMLIR(head), filepath.Ext(name) == ".mlirbc":
		return &translator{"MLIR", "mlir-translate", []string{"--mlir-to-llvmir"}}
	}
	return nil
}

func startOf(content *io.SectionReader, size int64) string {
	start := make([]byte, min(content.Size(), size))
	n, _ := content.ReadAt(start, 0) // the reader that comes next reports a failure
	return string(start[:n])
}

// translate tries the program by its plain name and then the newest that has a number, since an old one cannot read new input.
func (c *call) translate(t *translator, content *io.SectionReader) (*io.SectionReader, error) {
	data, err := slurpBytes(io.NewSectionReader(content, 0, content.Size()))
	if err != nil {
		return nil, err
	}
	err = diag.Errorf(diag.NoTranslator, "this is %s, and there is no %s on PATH to turn it into LLVM IR", t.form, t.program).
		Try("Install it, or give the output of: %s %s FILE", t.program, strings.Join(t.args, " "))
	for _, name := range []string{t.program, newestOnPath(t.program)} {
		path, missing := exec.LookPath(name)
		if missing != nil {
			continue
		}
		var ir []byte
		ir, err = c.execute(path, t.args, data)
		if err == nil {
			return inMemory(ir), nil
		}
	}
	return nil, err
}
