package cli

import (
	"bytes"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/permalink"
)

// maxStream bounds what is held in memory from a pipe. A file is read in place.
const maxStream = 128 << 20

// input is an opened FILE operand.
type input struct {
	*engine.Document
	// name is what messages call it.
	name string
	// view is the selection and tab of a link.
	view url.Values
}

// inputError is an error with the input that its line and column refer to.
type inputError struct {
	name, text string
	err        error
}

func (e *inputError) Error() string { return e.name + ": " + e.err.Error() }
func (e *inputError) Unwrap() error { return e.err }

// fault ties an error to the input, so that its message shows the line. It keeps nil.
func (in *input) fault(err error) error {
	if err == nil {
		return nil
	}
	return &inputError{in.name, in.Text, err}
}

// open reads an operand: a path, "-" or a permalink. Later choices win.
func (c *call) open(operand string, layers ...choices) (*input, error) {
	if permalink.IsLink(operand) {
		return openLink(operand, layers)
	}
	options, err := overlay(engine.Options{}, layers)
	if err != nil {
		return nil, err
	}
	operand, err = kernelFile(operand, options.Kind)
	if err != nil {
		return nil, err
	}
	content, err := c.content(operand)
	if err != nil {
		return nil, err
	}
	if isTerminal(c.stderr) {
		watched, stop := withProgress(content, c.stderr, filepath.Base(operand))
		defer stop()
		content = watched
	}
	return c.openWithHeaders(operand, content, options)
}

// kernelFile leads from a folder of Triton's cache, or any file in one, to the file with the kernel. Other operands stay as they are.
func kernelFile(operand string, kind engine.Kind) (string, error) {
	if operand == "-" || operand == "" {
		return operand, nil
	}
	name := diskPath(operand)
	found, err := engine.KernelFile(os.DirFS(diskTop(operand)), name, kind)
	switch {
	case err != nil:
		return "", &inputError{name: operand, err: err}
	case found == name:
		return operand, nil
	case path.Dir(found) == name:
		return filepath.Join(operand, path.Base(found)), nil
	}
	return filepath.Join(filepath.Dir(operand), path.Base(found)), nil
}

// openWithHeaders opens the content of a path or "-". The headers of the standard input are looked for in the working folder.
func (c *call) openWithHeaders(operand string, content *io.SectionReader, options engine.Options) (*input, error) {
	if t := translatorFor(operand, content); t != nil && (options.Kind == "" || options.Kind.Has(engine.IsIR)) {
		ir, err := c.translate(t, content)
		if err != nil {
			return nil, &inputError{name: displayName(operand), err: err}
		}
		document, err := engine.OpenFile(ir, ir.Size(), options)
		return opened(displayName(operand)+" (as IR)", ir, document, err)
	}
	if engine.IsSourceFile(operand) {
		c.collectSeldom()
	}
	project, err := c.diskProject(operand)
	if err != nil {
		return nil, err
	}
	document, err := project.OpenFile(diskPath(operand), content, content.Size(), options)
	return opened(displayName(operand), content, document, err)
}

func openLink(link string, layers []choices) (*input, error) {
	state, err := permalink.Parse(link)
	if err != nil {
		return nil, err
	}
	if state.IsComparison() {
		return nil, diag.Errorf(usageCode, "the link holds a comparison, not one input").Try("Open it with kernmap diff.")
	}
	in, err := openSide("<link>", state.Sides[0], layers...)
	if err == nil {
		in.view = state.View
	}
	return in, err
}

// openSide opens one input of a link, with the choices laid over its options.
func openSide(name string, side permalink.Side, layers ...choices) (*input, error) {
	options, err := overlay(side.Options, layers)
	if err != nil {
		return nil, err
	}
	// A link is a stranger's text, and is given no files.
	content := io.NewSectionReader(strings.NewReader(side.Text), 0, int64(len(side.Text)))
	document, err := engine.OpenFile(content, content.Size(), options)
	return opened(name, content, document, err)
}

// opened names the outcome of opening some content.
func opened(name string, content *io.SectionReader, document *engine.Document, err error) (*input, error) {
	if err != nil {
		fault := &inputError{name: name, err: err}
		if diag.From(err).Line > 0 {
			fault.text, _ = engine.ReadText(content) // without it the message only lacks its excerpt
		}
		return nil, fault
	}
	return &input{Document: document, name: name}, nil
}

// readText reads a path or "-" that is not a kernel, such as a dump or a diff.
func (c *call) readText(operand string) (string, error) {
	content, err := c.content(operand)
	if err != nil {
		return "", err
	}
	text, err := engine.ReadText(content)
	if err != nil {
		return "", &inputError{name: displayName(operand), err: err}
	}
	return text, nil
}

func displayName(operand string) string {
	if operand == "-" {
		return "<stdin>"
	}
	return operand
}

// content gives the bytes of a path or "-": a regular file in place, anything else from memory.
func (c *call) content(operand string) (*io.SectionReader, error) {
	content, err := c.contentOf(operand)
	if err == nil {
		return content, nil
	}
	return nil, &inputError{name: displayName(operand), err: diag.WithoutPath(err)}
}

func (c *call) contentOf(operand string) (*io.SectionReader, error) {
	if operand == "-" {
		if c.stdinRead {
			return nil, diag.Errorf(usageCode, "the standard input can be read only once").Try("Give a file for the other input.")
		}
		c.stdinRead = true
		if isTerminal(c.stdin) {
			c.warn(diag.Notef(diag.Waiting, "reading the standard input; paste the text, and end it with Ctrl-D"))
		}
		return slurp(c.stdin)
	}
	file, err := os.Open(operand)
	if err != nil {
		return nil, err
	}
	c.opened = append(c.opened, file)
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Mode().IsRegular() {
		return io.NewSectionReader(file, 0, info.Size()), nil
	}
	return slurp(file)
}

func slurp(stream io.Reader) (*io.SectionReader, error) {
	data, err := slurpBytes(stream)
	return inMemory(data), err
}

func inMemory(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func slurpBytes(stream io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(stream, maxStream+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxStream {
		return nil, diag.Errorf(diag.TooLarge, "a pipe may carry at most %d MiB", maxStream>>20).
			Try("Give the path of the file: a binary of any size is then read in place.")
	}
	return data, nil
}
