package api

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/handlers/request"
)

// parameter is a key of a query, or a field of a form.
type parameter struct {
	name, help string
	// kind is "boolean" or "integer", or empty for text.
	kind string
	// choices lists the values that are allowed, where few are.
	choices []string
}

// optionParameters gives the named options, or all without names, behind a prefix such as "old-".
func optionParameters(prefix string, names ...string) []parameter {
	var parameters []parameter
	for _, option := range engine.AllOptions() {
		if len(names) > 0 && !slices.Contains(names, option.Name) {
			continue
		}
		p := parameter{name: prefix + option.Name, help: option.Help}
		switch option.Value {
		case "":
			p.kind = "boolean"
		case "N":
			p.kind = "integer"
		}
		parameters = append(parameters, p)
	}
	return parameters
}

// readQuery refuses a key that it does not know: a mistyped option would otherwise get the default's answer.
// A switch without a value is on, and of a repeated key the last counts, as with flags.
func readQuery(rawQuery string, known []parameter) (url.Values, error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return nil, diag.Errorf(request.BadRequest, "the query is malformed: %v", err).Try("Percent-encode each value.")
	}
	for _, key := range slices.Sorted(maps.Keys(query)) {
		i := slices.IndexFunc(known, func(p parameter) bool { return p.name == key })
		if i < 0 {
			return nil, unknownParameter(key, known)
		}
		p, value := known[i], query[key][len(query[key])-1]
		if p.kind == "boolean" && value == "" {
			value = "true"
		}
		if p.choices != nil && !slices.Contains(p.choices, value) {
			return nil, diag.Errorf(request.BadRequest, "%s cannot be %.40q", key, value).Try("Give one of %s.", strings.Join(p.choices, ", "))
		}
		query.Set(key, value)
	}
	return query, nil
}

func unknownParameter(key string, known []parameter) error {
	fault := diag.Errorf(request.BadRequest, "there is no parameter %.40q", key)
	if len(known) == 0 {
		return fault.Try("This endpoint takes none.")
	}
	names := make([]string, len(known))
	for i, p := range known {
		names[i] = p.name
	}
	return fault.Try("The parameters are %s.", strings.Join(names, ", "))
}
