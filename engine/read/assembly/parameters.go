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
	for _, item := range splitArguments(list) {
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
	arguments := splitArguments(list)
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

// argumentText drops quotes, and under .altmacro evaluates %expression.
func (r *reader) argumentText(argument string) string {
	if expression, ok := strings.CutPrefix(argument, "%"); ok && r.altMacro {
		result := r.symbols.evaluate(expression)
		return cmp.Or(result.dependsOn, strconv.FormatInt(result.n, 10))
	}
	return unquote(argument)
}

// splitArguments cuts at commas, and at blanks that stand beside no operator, outside parentheses and quotes.
func splitArguments(list string) []string {
	const operatorBytes = "+-*/&|^<>=!~,"
	list = strings.TrimSpace(list)
	var items []string
	start, depth, quoted := 0, 0, false
	for i := 0; i < len(list); i++ {
		c := list[i]
		quoted = quoted != (c == '"')
		switch {
		case quoted:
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
