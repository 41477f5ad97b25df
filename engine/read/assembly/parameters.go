package assembly

import (
	"cmp"
	"strconv"
	"strings"
)

type parameter struct {
	name, fallback string
	variadic       bool
}

func parseParameters(list string) []parameter {
	var parameters []parameter
	for _, item := range splitArguments(list, false) {
		declared, fallback, _ := strings.Cut(item, "=")
		name, qualifier, _ := strings.Cut(strings.TrimSpace(declared), ":")
		if name != "" {
			parameters = append(parameters, parameter{name, strings.TrimSpace(fallback), qualifier == "vararg"})
		}
	}
	return parameters
}

// bind gives each parameter its argument, by position or by name.
func (r *reader) bind(parameters []parameter, list string) map[string]string {
	bound := make(map[string]string, len(parameters))
	for _, p := range parameters {
		bound[p.name] = p.fallback
	}
	arguments := splitArguments(list, r.altMacro)
	for i, argument := range arguments {
		name, text, named := strings.Cut(argument, "=")
		name = strings.TrimSpace(name)
		if _, exists := bound[name]; !named || !exists || strings.HasPrefix(text, "=") {
			if i >= len(parameters) {
				break
			}
			name, text = parameters[i].name, argument
			if parameters[i].variadic {
				bound[name] = strings.Join(arguments[i:], ", ")
				break
			}
		}
		bound[name] = cmp.Or(r.argumentText(strings.TrimSpace(text)), bound[name])
	}
	return bound
}

// argumentText drops quotes. Under .altmacro it evaluates %expression, and <text> is a string too.
func (r *reader) argumentText(argument string) string {
	switch {
	case r.altMacro && strings.HasPrefix(argument, "%"):
		result := r.symbols.evaluate(argument[1:])
		return cmp.Or(result.dependsOn, strconv.FormatInt(result.n, 10))
	case r.altMacro && strings.HasPrefix(argument, "<"):
		return strings.TrimSuffix(argument[1:], ">")
	}
	return unquote(argument)
}

// splitArguments cuts at commas, and at blanks that stand beside no operator, outside parentheses and quotes.
func splitArguments(list string, angleQuotes bool) []string {
	const operatorBytes = "+-*/&|^<>=!~,"
	list = strings.TrimSpace(list)
	var items []string
	start, depth, closingQuote := 0, 0, byte(0)
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case closingQuote != 0:
			if c == closingQuote {
				closingQuote = 0
			}
		case c == '"':
			closingQuote = c
		case c == '<' && angleQuotes && strings.TrimSpace(list[start:i]) == "":
			closingQuote = '>'
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth > 0:
		case c == ',':
			items, start = append(items, strings.TrimSpace(list[start:i])), i+1
		case c == ' ' || c == '\t':
			next := len(list) - len(strings.TrimLeft(list[i:], " \t"))
			if !strings.ContainsAny(list[i-1:i]+list[next:next+1], operatorBytes) {
				items, start = append(items, strings.TrimSpace(list[start:i])), next
			}
			i = next - 1
		}
	}
	if list != "" {
		items = append(items, strings.TrimSpace(list[start:]))
	}
	return items
}
