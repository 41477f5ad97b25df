package api

import (
	"net/http"
	"net/url"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/handlers/request"
	"kernmap/permalink"
)

// These bound a reply, since a few bytes of input can stand for kilobytes of answer.
const (
	maxEntries = 2000
	maxRows    = 100_000
)

// inputBody describes the body that onInput reads.
const inputBody = "The file, whatever the Content-Type: IR, assembly, a code object, HIP or OpenCL source, or a permalink."

// call is one request to an endpoint.
type call struct {
	request.Facts
	request *http.Request
	// query holds only the endpoint's parameters, each once.
	query url.Values
	// header is the reply's.
	header http.Header
}

// onInput makes an endpoint's function of one that answers for the input in the body.
func onInput(mostEntries int, answer func(*call, *engine.Document) (any, error)) func(*call) (any, error) {
	return func(c *call) (any, error) {
		d, err := c.openAtMost(request.Body(c.request), mostEntries)
		if err != nil {
			return nil, err
		}
		return answer(c, d)
	}
}

// openAtMost refuses an input with more chosen kernels than one reply may describe, and makes its answers stop at maxRows.
func (c *call) openAtMost(data []byte, mostEntries int) (*engine.Document, error) {
	d, err := c.openData(data, "")
	if err != nil {
		return nil, err
	}
	d.MaxFields = maxRows
	chosen, err := d.Select()
	if len(chosen) > mostEntries {
		return nil, diag.Errorf(diag.TooLarge, "%d kernels and functions are chosen, and one reply holds at most %d", len(chosen), mostEntries).
			Try("Choose fewer with the kernel parameter, or use the kernmap command.")
	}
	return d, err
}

// part gives a form's field, sent as a file or as text.
func (c *call) part(name string) ([]byte, error) {
	fields, err := request.Form(c.request)
	if err != nil {
		return nil, err
	}
	if files, ok := fields.Files[name]; ok {
		return files[len(files)-1].Data, nil
	}
	if !fields.Values.Has(name) {
		return nil, diag.Errorf(request.BadRequest, "the form has no field %q", name).Try("Send it as curl -F %s=@FILE does.", name)
	}
	return []byte(fields.Values.Get(name)), nil
}

// openData reads a file or a permalink under the query's options.
func (c *call) openData(data []byte, prefix string) (*engine.Document, error) {
	if !isLink(data) {
		options, err := c.options(engine.Options{}, prefix)
		if err != nil {
			return nil, err
		}
		return engine.Open(data, options)
	}
	state, err := permalink.Parse(string(data))
	if err != nil {
		return nil, err
	}
	if state.IsComparison() {
		return nil, diag.Errorf(request.BadRequest, "the link holds a comparison, not one input").Try("Send it to %s/diff.", Prefix)
	}
	return c.openSide(state.Sides[0], prefix)
}

// openSide reads one side of a link, with the query's options laid over its own.
func (c *call) openSide(side permalink.Side, prefix string) (*engine.Document, error) {
	var err error
	side.Options, err = c.options(side.Options, prefix)
	if err != nil {
		return nil, err
	}
	return side.Open()
}

// options lays the query over base: first the plain names, then those behind the prefix.
func (c *call) options(base engine.Options, prefix string) (engine.Options, error) {
	for _, option := range engine.AllOptions() {
		for _, key := range []string{option.Name, prefix + option.Name} {
			if !c.query.Has(key) {
				continue
			}
			if err := option.Set(&base, c.query.Get(key)); err != nil {
				return base, err
			}
		}
	}
	return base, base.Validate()
}

func isLink(data []byte) bool { return permalink.IsLink(string(data[:min(len(data), 64)])) }
