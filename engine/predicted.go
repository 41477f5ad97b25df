package engine

import (
	"errors"

	"kernmap/engine/kernel"
	"kernmap/engine/target"
)

// subject is a function with all that decides its answer.
type subject struct {
	module *kernel.Module
	// function has the inferred attributes, where inference is on.
	function *kernel.Function
	target   target.Target
}

// predicted answers for a module that the compiler has yet to lay out.
type predicted struct {
	module *kernel.Module
	// functions matches the Document's Entries.
	functions []*kernel.Function
	options   Options
	// clean is the text that the functions' byte offsets refer to.
	clean string
}

func (d *Document) readIR(string) error { return errors.New("pending") }

// predictFrom lists a module's definitions as the Document's entries.
func (d *Document) predictFrom(module *kernel.Module, clean string) (*predicted, error) {
	return nil, errors.New("pending")
}

// subject resolves the options for one function.
func (p *predicted) subject(i int) (*subject, []Setting, error) { return nil, nil, errors.New("pending") }

func (p *predicted) kernel(i int) (*Kernel, error) { return nil, errors.New("pending") }

func (p *predicted) layoutOnly(i int) (string, Options, error) { return "", Options{}, errors.New("pending") }
