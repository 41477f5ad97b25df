package kernel

import (
	"strconv"
	"strings"
)

// MaxGroupSize reads "amdgpu-flat-work-group-size". getFlatWorkGroupSizes ignores bounds that make no sense.
func (f *Function) MaxGroupSize() int {
	const limit = 1024
	low, high, _ := strings.Cut(f.Attrs["amdgpu-flat-work-group-size"], ",")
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
