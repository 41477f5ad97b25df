package api

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine"
	dumps "kernmap/engine/answer/decode"
	"kernmap/engine/answer/host"
	"kernmap/engine/answer/reorder"
	"kernmap/engine/diag"
	"kernmap/engine/read/paste"
	"kernmap/handlers/request"
)

// maxListed bounds a listing, since a short symbol can demangle to kilobytes.
const maxListed = 20_000

func answerEndpoints() []endpoint {
	with := func(more ...parameter) []parameter {
		return slices.Concat(optionParameters(""), more)
	}
	return []endpoint{{
		path: "/explain", summary: "Lay out each kernel, as kernmap explain --json does",
		parameters: with(), body: inputBody, reply: engine.Report{}, serve: onInput(maxEntries, explain),
	}, {
		path: "/list", summary: "Name the kernels and their GPUs, as kernmap list --json does",
		parameters: optionParameters("", "kind", "kernel", "cpu", "define", "template", "host-abi", "std"),
		body:       inputBody, reply: engine.Listing{}, serve: onInput(maxListed, list),
	}, {
		path: "/reorder", summary: "Find each kernel's best argument order, as kernmap reorder --json does",
		parameters: with(
			parameter{name: "pin", help: "arguments that keep their positions, separated by commas"},
			parameter{name: "must-preload", help: "arguments that must be inside the preload window, separated by commas"}),
		body: inputBody, reply: engine.Reorderings{}, serve: onInput(maxEntries, reorderKernels),
	}, {
		path: "/host", summary: "Write the struct that a launcher must fill, as kernmap host does",
		parameters: with(
			parameter{name: "lang", help: "the language; c unless given", choices: host.Languages},
			parameter{name: "hidden", help: "add the hidden block", kind: "boolean"}),
		body: inputBody, reply: engine.HostCode{}, serve: onInput(maxEntries, hostStructs),
	}, {
		path: "/lookup", summary: "Name the fields at an offset, in a register or behind an s_load, as kernmap lookup --json does",
		parameters: with(parameter{name: "query", help: "0x1c, +64, s9, a name, or an s_load line"}),
		body:       inputBody, reply: engine.Lookups{}, serve: onInput(maxEntries, lookUp),
	}, {
		path: "/decode", summary: "Read each field's value from a dump, as kernmap decode --json does",
		parameters: with(), reply: engine.Decodings{}, serve: decodeDump,
		parts: []parameter{{name: "input", help: inputBody}, {name: "dump", help: "plain hex, or the output of xxd, hexdump -C or gdb's x/x"}},
	}}
}

func explain(c *call, d *engine.Document) (any, error) { return d.ReportContext(c.request.Context()) }

func list(_ *call, d *engine.Document) (any, error) { return d.List(true) }

func reorderKernels(c *call, d *engine.Document) (any, error) {
	names := func(key string) []string {
		return strings.FieldsFunc(c.query.Get(key), func(r rune) bool { return r == ',' })
	}
	return d.ReorderAll(c.request.Context(), reorder.Constraints{Pin: names("pin"), Must: names("must-preload")})
}

func hostStructs(c *call, d *engine.Document) (any, error) {
	withHidden, err := strconv.ParseBool(c.query.Get("hidden"))
	if err != nil && c.query.Has("hidden") {
		return nil, diag.Errorf(request.BadRequest, "hidden cannot be %.40q", c.query.Get("hidden")).Try("Give true or false.")
	}
	return d.HostAll(c.request.Context(), c.query.Get("lang"), withHidden)
}

func lookUp(c *call, d *engine.Document) (any, error) {
	return d.LookUpAll(c.request.Context(), c.query.Get("query"))
}

func decodeDump(c *call) (any, error) {
	data, err := c.part("input")
	if err != nil {
		return nil, err
	}
	d, err := c.openAtMost(data, maxEntries)
	if err != nil {
		return nil, err
	}
	data, err = c.part("dump")
	if err != nil {
		return nil, err
	}
	text, err := paste.Decode(data)
	if err != nil {
		return nil, err
	}
	dump, err := dumps.Parse(text)
	if err != nil {
		return nil, err
	}
	return d.DecodeAll(c.request.Context(), dump)
}
