package api

import "kernmap/engine"

func explainEndpoints() []endpoint {
	return []endpoint{{
		path: "/explain", summary: "Lay out each kernel, as kernmap explain --json does",
		parameters: optionParameters(""), body: inputBody, reply: engine.Report{}, serve: explain,
	}}
}

func explain(c *call) (any, error) {
	d, err := c.open()
	if err != nil {
		return nil, err
	}
	if err := limitEntries(d); err != nil {
		return nil, err
	}
	return d.ReportContext(c.request.Context())
}
