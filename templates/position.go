package templates

import "fmt"

// Position is an entry's place among those of its text. The zero Position is none.
type Position struct{ Index, Of int }

// ParsePosition reads what String writes.
func ParsePosition(text string) Position {
	var p Position
	if _, err := fmt.Sscanf(text, "%d/%d", &p.Index, &p.Of); err != nil || p.Index < 0 {
		return Position{}
	}
	return p
}

// String spells the position as its form field holds it.
func (p Position) String() string {
	if p.Of == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", p.Index, p.Of)
}
