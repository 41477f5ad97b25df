package kernel

import (
	"strconv"
	"strings"
)

// Numbers reads an attribute such as "1,256". It is nil where that is absent or no list of numbers.
func (f *Function) Numbers(attribute string) []int {
	list := f.Attrs[attribute]
	if list == "" {
		return nil
	}
	var numbers []int
	for part := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}
