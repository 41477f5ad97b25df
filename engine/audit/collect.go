package audit

import (
	"slices"
)

// collect joins what was found in each file.
func collect(files []*file, request Request) *Library {
	l := &Library{request: request, Unread: []Unread{}}
	for _, f := range files {
		if len(f.kernels)+len(f.unread) == 0 {
			l.Skipped++
		}
	}
	dropRepeats(files)
	for _, f := range files {
		l.Kernels, l.Unread = append(l.Kernels, f.kernels...), append(l.Unread, f.unread...)
		f.kernels, f.unread = nil, nil
	}
	return l
}

// dropRepeats counts once a kernel that several files give.
// That of a header is taken from the files that include it, since those set its macros, and once for each layout that they give it.
func dropRepeats(files []*file) {
	type declaration struct{ file, symbol string }
	type instance struct {
		declaration
		cpu   string
		shape uint64
	}
	included, seen := map[declaration]bool{}, map[instance]bool{}
	for _, f := range files {
		f.kernels = slices.DeleteFunc(f.kernels, func(k Kernel) bool {
			if k.File == f.Shown {
				return false
			}
			this := instance{declaration{k.File, k.Symbol}, k.CPU, k.shape}
			isRepeat := seen[this]
			seen[this], included[this.declaration], included[declaration{file: k.File}] = true, true, true
			return isRepeat
		})
	}
	for _, f := range files {
		if !included[declaration{file: f.Shown}] {
			continue
		}
		f.kernels = slices.DeleteFunc(f.kernels, func(k Kernel) bool { return k.File == f.Shown && included[declaration{k.File, k.Symbol}] })
		f.unread = slices.DeleteFunc(f.unread, func(u Unread) bool { return u.Kernel != "" && included[declaration{u.File, u.Kernel}] })
	}
}
