package builtin

import (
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
		switch word := c.Peek(); word.Text {
		case ";", "{", "}":
			statement, inTemplateHead = "", false
		case "template", ">":
			inTemplateHead = word.Text == "template"
		case "typedef", "virtual", "constexpr", "using":
			statement, alias = word.Text, c.Ahead(1).Text
		case "(":
			declared = nameAtBracket(c, statement, alias)
		default:
			if word.Kind == token.Word && types[word.Text] {
				declared = nameAfterType(c)
			}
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

// nameAtBracket gives the function type, pointer or virtual function that a "(" declares, or "".
func nameAtBracket(c *token.Cursor, statement, alias string) string {
	switch before, starred := c.Ahead(-1), c.Ahead(1).Is("*"); {
	case statement == "using" && (starred || before.Is("void")):
		return alias
	case statement != "using" && starred && isDeclaredType(before):
		return pointerName(c)
	case before.Kind == token.Word && (statement == "virtual" || statement == "typedef"):
		return before.Text
	}
	return ""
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
