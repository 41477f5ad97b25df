package source

import (
	"path"
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/parse"
	"kernmap/engine/read/source/preprocess"
)

// Build is what is known of how a file is compiled, beyond its Options. Pasted text has none.
type Build struct {
	Headers preprocess.Finder
	// Macros are -D and -U flags, and Forced the headers of -include.
	Macros, Forced []string
	// Whole says that Macros are all that the build defines.
	Whole bool
	// HasFlags says that the user has a command line, so that advice names flags and not the page's fields.
	HasFlags bool
}

// environment adds the user's macros, and the build's, to the compiler's own.
func newEnvironment(own []string, define string, build Build) preprocess.Environment {
	return preprocess.Environment{
		Macros: own, Flags: slices.Concat(build.Macros, preprocess.Flags(define)),
		Headers: build.Headers, Forced: build.Forced, WholeBuild: build.Whole, HasFlags: build.HasFlags,
	}
}

// readWithin reads again without each header in which a limit is passed, so that it costs only what depends on it.
func readWithin(text string, e preprocess.Environment, o Options) (*parse.File, error) {
	const mostTries = 3
	for {
		file, err := readOnce(text, e, o)
		if err == nil || e.Headers == nil {
			return file, err
		}
		switch fault := diag.From(err); {
		case fault.Code != diag.TooLarge:
			return nil, err
		case fault.Header != nil && len(e.LeaveOut) < mostTries:
			e.LeaveOut = append(e.LeaveOut, fault.Line)
		default:
			e.Headers = nil
		}
	}
}

// Headers lists the paths of those that were read, with those that other macros would include.
func (r *Reading) Headers() []string {
	paths := make([]string, len(r.file.Headers))
	for i, h := range r.file.Headers {
		paths[i] = h.Path
	}
	return paths
}

// ReadHeaders reads a text that need have no kernel, for what it includes. It gives nil for one that cannot be read.
func ReadHeaders(text string, options Options) *Reading {
	reading, err := read(text, options)
	if err != nil {
		return nil
	}
	return &reading
}

// MayInclude reports whether a header is read under the macros at hand, or could lie behind an #include that was not followed.
// Such an #include counts only if it can name one of the known files, which are those that can lead to the header.
func (r *Reading) MayInclude(header string, known []string) bool {
	if r.file.Entered == nil || r.file.Entered[header] {
		return true
	}
	return slices.ContainsFunc(r.file.Unfollowed, func(u preprocess.Unread) bool {
		isMacro := path.Ext(u.Name) == ""
		return isMacro || slices.ContainsFunc(known, func(name string) bool { return path.Base(name) == path.Base(u.Name) })
	})
}

// HeaderOf gives the path of the header that declares a kernel, and "" for one of the text itself.
func (s *Kernels) HeaderOf(i int) string {
	file := s.file.Places.HeaderOf(s.file.Kernels[i].NameToken)
	at := slices.IndexFunc(s.file.Headers, func(h *preprocess.Header) bool { return h.File == file })
	if at < 0 {
		return ""
	}
	return s.file.Headers[at].Path
}

// ownKernelsFirst puts those of headers last. A header's template that nothing instantiates is no kernel of this file,
// so it is listed only for want of any other.
func ownKernelsFirst(file *parse.File) (passedOver []*parse.Kernel) {
	isOwn := func(k *parse.Kernel) bool { return file.Places.HeaderOf(k.NameToken) == nil }
	hasOwn := slices.ContainsFunc(file.Kernels, isOwn)
	var own, included []*parse.Kernel
	for _, k := range file.Kernels {
		switch {
		case isOwn(k):
			own = append(own, k)
		case hasOwn && (k.Unused || k.Body.Stop == 0):
			passedOver = append(passedOver, k)
		default:
			included = append(included, k)
		}
	}
	file.Kernels = slices.Concat(own, included)
	return passedOver
}

// PassesOver reports whether a header has a kernel that is not listed, only because the text has kernels of its own.
func (s *Kernels) PassesOver(name string) bool {
	return slices.ContainsFunc(s.passedOver, func(k *parse.Kernel) bool { return symbol(k) == name })
}
