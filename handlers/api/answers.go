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

func answerEndpoints() []endpoint {
	with := func(more ...parameter) []parameter {
		return slices.Concat(optionParameters(""), more)
	}
	return []endpoint{{
		path: "/reorder", summary: "Find each kernel's best argument order, as kernmap reorder --json does",
		parameters: with(
			parameter{name: "pin", help: "arguments that keep their positions, separated by commas"},
			parameter{name: "must-preload", help: "arguments that must be inside the preload window, separated by commas"}),
		body: inputBody, reply: engine.Reorderings{}, serve: reorderKernels,
	}, {
		path: "/host", summary: "Write the struct that a launcher must fill, as kernmap host does",
		parameters: with(
			parameter{name: "lang", help: "the language; c unless given", choices: host.Languages},
			parameter{name: "hidden", help: "add the hidden block", kind: "boolean"}),
		body: inputBody, reply: engine.HostCode{}, serve: hostStructs,
	}, {
		path: "/lookup", summary: "Name the fields at an offset, in a register or behind an s_load, as kernmap lookup --json does",
		parameters: with(parameter{name: "query", help: "0x1c, +64, s9, a name, or an s_load line"}),
		body:       inputBody, reply: engine.Lookups{}, serve: lookUp,
	}, {
		path: "/decode", summary: "Read each field's value from a dump, as kernmap decode --json does",
		parameters: with(), reply: engine.Decodings{}, serve: decodeDump,
		parts: []parameter{{name: "input", help: inputBody}, {name: "dump", help: "plain hex, or the output of xxd, hexdump -C or gdb's x/x"}},
	}}
}

func reorderKernels(c *call) (any, error) {
	d, err := limited(c.open())
	if err != nil {
		return nil, err
	}
	list := func(key string) []string {
		return strings.FieldsFunc(c.query.Get(key), func(r rune) bool { return r == ',' })
	}
	return d.ReorderAll(c.request.Context(), reorder.Constraints{Pin: list("pin"), Must: list("must-preload")})
}

func hostStructs(c *call) (any, error) {
	withHidden, err := strconv.ParseBool(c.query.Get("hidden"))
	if err != nil && c.query.Has("hidden") {
		return nil, diag.Errorf(request.BadRequest, "hidden cannot be %.40q", c.query.Get("hidden")).Try("Give true or false.")
	}
	d, err := limited(c.open())
	if err != nil {
		return nil, err
	}
	return d.HostAll(c.request.Context(), c.query.Get("lang"), withHidden)
}

func lookUp(c *call) (any, error) {
	d, err := limited(c.open())
	if err != nil {
		return nil, err
	}
	return d.LookUpAll(c.request.Context(), c.query.Get("query"))
}

func decodeDump(c *call) (any, error) {
	data, err := c.part("input")
	if err != nil {
		return nil, err
	}
	d, err := limited(c.openData(data, ""))
	if err != nil {
		return nil, err
	}
	if data, err = c.part("dump"); err != nil {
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
