package handlers

import (
	"strings"

	"kernmap/engine/answer/lookup"
	"kernmap/engine/diag"
	"kernmap/templates"
)

// addLookup selects what the query finds, unless the user has selected something else since typing it.
func addLookup(v *templates.Explore) {
	query := v.Form.Get("lookup")
	if strings.TrimSpace(query) == "" {
		return
	}
	var found []string
	var err error
	if v.Lookup, err = lookup.Find(v.Input.Kernel.Layout, query); err != nil {
		v.LookupError = diag.From(err)
	} else {
		found = keepKnown(v.Lookup.Fields(), v.Input.Kernel.Layout)
	}
	v.Found = strings.Join(found, " ")
	if v.Form.Get("looked-up") != strings.TrimSpace(query) || v.Form.Get("found") == v.Form.Get("sel") {
		v.Input.Selection = found
	}
}
