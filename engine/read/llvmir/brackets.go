package llvmir

import "strconv"

// skipParentheses steps over "( ... )" if that comes next.
func (s *scanner) skipParentheses() { s.skipBetween("(", ")") }

func (s *scanner) skipBetween(opening, closing string) {
	if !s.accept(opening) {
		return
	}
	for depth := 1; depth > 0; {
		if s.atFragmentEnd() {
			s.unexpected(strconv.Quote(closing), "Close the bracket.")
		}
		switch s.next().text {
		case opening:
			depth++
		case closing:
			depth--
		}
	}
}

// item is an argument of a call or an operand of a node. Its token is its last, which is the value where that has one token.
type item struct {
	token
	// from is the offset of its first token.
	from int
}

// readItems reads on from an opening bracket, and gives the list's items up to a limit. isWhole is false where the text ends first.
func (s *scanner) readItems(limit int) (items []item, isWhole bool) {
	current := item{from: s.tok.start}
	for depth := 1; depth > 0 && len(items) < limit; {
		if s.atFragmentEnd() {
			return nil, false
		}
		t := s.next()
		switch t.text {
		case "(", "{", "[", "<":
			depth++
		case ")", "}", "]", ">":
			depth--
		}
		if endsItem := depth == 0 || depth == 1 && t.text == ","; !endsItem {
			current.token = t
		} else if current.text != "" {
			items, current = append(items, current), item{from: s.tok.start}
		}
	}
	return items, true
}
