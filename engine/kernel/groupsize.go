package kernel

import (
	"slices"
	"strconv"
	"strings"
)

// FlatGroupSize is the attribute that gives the least and the most work-items of a workgroup.
const FlatGroupSize = "amdgpu-flat-work-group-size"

// RequiredFlatGroupSize spells the FlatGroupSize that follows from a required size, or gives "" where none is required.
func (f *Function) RequiredFlatGroupSize() string {
	size := f.RequiredGroupSize
	if size == nil {
		return ""
	}
	items := strconv.Itoa(size[0] * size[1] * size[2])
	return items + "," + items
}

// MaxGroupItems is the largest workgroup of every AMD GPU.
const MaxGroupItems = 1024

// GroupSizeBounds reads FlatGroupSize. As getFlatWorkGroupSizes does, it ignores a range that is empty or that the hardware cannot give.
func (f *Function) GroupSizeBounds() (least, most int) {
	if flat := f.Numbers(FlatGroupSize); len(flat) == 2 && slices.IsSorted([]int{1, flat[0], flat[1], MaxGroupItems}) {
		return flat[0], flat[1]
	}
	return 1, MaxGroupItems
}

// MostWorkItems is the upper of the GroupSizeBounds, or the required size of a workgroup where that is less.
func (f *Function) MostWorkItems() int {
	_, most := f.GroupSizeBounds()
	if size := f.RequiredGroupSize; size != nil {
		return min(most, size[0]*size[1]*size[2])
	}
	return most
}

// Numbers reads an attribute such as "1,256". It is nil where that is absent or no list of numbers.
func (f *Function) Numbers(attribute string) (numbers []int) {
	if !f.HasAttr(attribute) {
		return nil
	}
	for part := range strings.SplitSeq(f.Attrs[attribute], ",") {
		n, err := strconv.Atoi(strings.TrimSpace(part))
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}
