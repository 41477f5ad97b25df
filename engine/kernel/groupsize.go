package kernel

import (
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

// MaxGroupSize reads FlatGroupSize. getFlatWorkGroupSizes ignores bounds that make no sense.
func (f *Function) MaxGroupSize() int {
	const limit = 1024
	low, high, _ := strings.Cut(f.Attrs[FlatGroupSize], ",")
	least, _ := strconv.Atoi(strings.TrimSpace(low))
	most, _ := strconv.Atoi(strings.TrimSpace(high))
	if least < 1 || least > most || most > limit {
		return limit
	}
	return most
}

// MostWorkItems is MaxGroupSize, or the required size of a workgroup where that is less.
func (f *Function) MostWorkItems() int {
	if size := f.RequiredGroupSize; size != nil {
		return min(f.MaxGroupSize(), size[0]*size[1]*size[2])
	}
	return f.MaxGroupSize()
}
