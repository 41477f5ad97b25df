package api

import "kernmap/engine"

// maxListed bounds a listing, since a short symbol can demangle to kilobytes.
const maxListed = 20_000

func explainEndpoints() []endpoint {
	return []endpoint{{
		path: "/explain", summary: "Lay out each kernel, as kernmap explain --json does",
		parameters: optionParameters(""), body: inputBody, reply: engine.Report{}, serve: explain,
	}, {
		path: "/list", summary: "Name the kernels and their GPUs, as kernmap list --json does",
		parameters: optionParameters("", "kind", "kernel", "cpu", "define", "template", "host-abi", "std"), body: inputBody, reply: engine.Listing{}, serve: list,
	}}
}

func explain(c *call) (any, error) {
	d, err := limited(c.open())
	if err != nil {
		return nil, err
	}
	return d.ReportContext(c.request.Context())
}

func list(c *call) (any, error) {
	d, err := c.open()
	if err != nil {
		return nil, err
	}
	if err := chooseAtMost(d, maxListed); err != nil {
		return nil, err
	}
	return d.List(true)
}

// limited passes an opened document on, unless it has too many kernels for one reply.
func limited(d *engine.Document, err error) (*engine.Document, error) {
	if err != nil {
		return nil, err
	}
	return d, limitEntries(d)
}
