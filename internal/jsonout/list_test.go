package jsonout

import (
	"strings"
	"testing"
)

func TestListGivesTheBytesOfTheWhole(t *testing.T) {
	type object struct {
		Items []string `json:"items"`
		Last  int      `json:"last"`
	}
	for _, items := range [][]string{{}, {"a"}, {"a", "<\u202e>", "c"}} {
		for _, indented := range []bool{false, true} {
			var whole, streamed strings.Builder
			list, write := NewList(&streamed, "items"), Write
			if indented {
				list, write = NewIndentedList(&streamed, "items"), WriteIndented
			}
			for _, item := range items {
				if err := list.Add(item); err != nil {
					t.Fatal(err)
				}
			}
			if list.Finish(object{[]string{}, 7}) != nil || write(&whole, object{items, 7}) != nil || streamed.String() != whole.String() {
				t.Errorf("streamed %q, whole %q", &streamed, &whole)
			}
		}
	}
}
