package builtin

import (
	"slices"

	"kernmap/engine/read/source/parse"
	"kernmap/engine/read/source/token"
)

// indirectNames finds the names through which a call is indirect: function pointers and virtual functions.
// It goes by spelling, as the rest of the estimate does.
func indirectNames(file *parse.File) map[string]bool {
	names, types, fixed := map[string]bool{}, map[string]bool{}, map[string]bool{}
	var statement, alias string
	inTemplateHead := false
	for c := (&token.Cursor{Tokens: file.Tokens}); !c.Done(); c.At++ {
		declared := ""
		switch word := &c.Tokens[c.At]; {
		case word.Kind == token.Number || word.Text == ",":
		case word.Is(";", "{", "}"):
			statement, inTemplateHead = "", false
		case word.Is("template", ">"):
			inTemplateHead = word.Text == "template"
		case word.Is("typedef", "virtual", "constexpr"):
			statement = word.Text
		case word.Text == "using":
			statement, alias = word.Text, c.Ahead(1).Text
		case word.Text == "(" && statement == "using":
			if c.Ahead(1).Text == "*" || c.Ahead(-1).Text == "void" {
				declared = alias
			}
		case word.Text == "(" && c.Ahead(1).Text == "*" && isDeclaredType(c.Ahead(-1)):
			declared = pointerName(c)
		case word.Text == "(" && slices.Contains([]string{"virtual", "typedef"}, statement) && c.Ahead(-1).Kind == token.Word:
			declared = c.Ahead(-1).Text
		case word.Kind == token.Word && types[word.Text]:
			declared = nameAfterType(c)
		}
		switch {
		case declared == "" || declared == "__attribute__":
		case statement == "typedef" || statement == "using":
			types[declared] = true
		case inTemplateHead || statement == "constexpr":
			fixed[declared] = true
		default:
			names[declared], statement = true, ""
		}
	}
	for name := range fixed {
		delete(names, name)
	}
	return names
}

func isDeclaredType(t token.Token) bool {
	return t.Text == "*" || t.Kind == token.Word && !t.Is("return", "else")
}

// pointerName gives the f of "(*f)(" or "(*f[4])(", from the first bracket, or "".
func pointerName(c *token.Cursor) string {
	n := 1
	for c.Ahead(n).Is("*", "const") {
		n++
	}
	name := c.Ahead(n)
	n++
	if c.Ahead(n).Text == "[" {
		n += 2
		if c.Ahead(n).Text == "]" {
			n++
		}
	}
	if name.Kind != token.Word || c.Ahead(n).Text != ")" || c.Ahead(n+1).Text != "(" {
		return ""
	}
	return name.Text
}

func nameAfterType(c *token.Cursor) string {
	n := 1
	for c.Ahead(n).Is("*", "&", "const", "volatile", "__restrict__", "__restrict") {
		n++
	}
	if c.Ahead(n).Kind != token.Word || c.Ahead(n+1).Text == "(" {
		return ""
	}
	return c.Ahead(n).Text
}

// atIndirectCall recognises "f(", "table[i](" and "(*f)(", from the name.
func atIndirectCall(c *token.Cursor, names map[string]bool) bool {
	if c.Ahead(-1).Text == "*" && c.Ahead(-2).Text == "(" && !isDeclaredType(c.Ahead(-3)) {
		return skipsToCall(c, 1)
	}
	name := c.Peek().Text
	subscripted := c.Ahead(1).Text == "[" && name != "return" && name != "operator"
	return (names[name] || subscripted) && skipsToCall(c, 0)
}

// skipsToCall reports whether arguments follow a name, its subscripts and members, and so many closing brackets.
func skipsToCall(c *token.Cursor, brackets int) bool {
	const reach = 64
	subscripts := 0
	for n := 1; n < reach; n++ {
		switch text := c.Ahead(n).Text; {
		case text == "[":
			subscripts++
		case text == "]":
			subscripts--
		case subscripts > 0:
		case brackets > 0 && (text == "." || text == "->"):
			n++
		case brackets > 0 && text == ")":
			brackets--
		default:
			return text == "(" && brackets == 0
		}
	}
	return false
}
