package permalink

import (
	"net/url"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/lex"
)

// DefaultBase is the address of a server that was started with no flags.
const DefaultBase = "http://127.0.0.1:8080"

// The paths under which links open.
const (
	KernelPath  = "/k/"
	ComparePath = "/c/"
	ShortPath   = "/s/"
	// EmbedPath goes before any of the others, for the view that other sites may frame.
	EmbedPath = "/embed"
)

// InFragment ends the base of a static site, as in https://example.org/kernmap/#. A link's path
// then lies in the fragment, which a browser sends to no host.
const InFragment = "#"

// Path gives the state's link without a host. It may be longer than MaxLength: see Offer.
func (s State) Path() string {
	if s.IsComparison() {
		return ComparePath + s.Token()
	}
	return KernelPath + s.Token()
}

// URL gives the state's link on the site at base, which may have a sub-path.
func (s State) URL(base string) string { return Root(base) + s.Path() }

// Root spells a base so that a link's path can follow it.
func Root(base string) string {
	folder, static := strings.CutSuffix(strings.TrimRight(base, "/"), InFragment)
	folder = strings.TrimRight(folder, "/")
	if static || servesOnlyFiles(folder) {
		return folder + "/" + InFragment
	}
	return folder
}

// servesOnlyFiles knows the hosts that can run no server, where a forgotten # would send them the kernel.
func servesOnlyFiles(base string) bool {
	address, err := url.Parse(strings.ToLower(base))
	return err == nil && (strings.HasSuffix(address.Hostname(), ".github.io") || strings.HasSuffix(address.Hostname(), ".gitlab.io"))
}

// IsLink tells a link from a file's name or a kernel's text, without judging whether it opens.
func IsLink(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n\u00a0\ufeff<(\"'`")
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// Parse reads a link of a server or a static site, under any sub-path, or just its path, as people paste it:
// in brackets, before a full stop, or wrapped by a mail program.
func Parse(link string) (State, error) {
	path, tail := locate(link)
	switch path {
	case "":
		return State{}, diag.Errorf(NotALink, "this is not a kernmap link").Try("A link has /k/ or /c/ and then a long token.")
	case ShortPath:
		return State{}, diag.Errorf(NotALink, "a short link opens only on the server that stores it").
			Try("Open it in a browser, and copy the full or layout-only link from there.")
	}
	state, err := Decode(leadingToken(tail))
	if err != nil && strings.Contains(tail, "\n") {
		state, err = Decode(leadingToken(strings.Join(strings.Fields(strings.ReplaceAll(tail, "\n>", "\n")), "")))
	}
	if err == nil && state.IsComparison() != (path == ComparePath) {
		return State{}, damaged()
	}
	return state, err
}

// locate finds a link path, in the fragment or else before it, and what follows it.
func locate(link string) (path, tail string) {
	// A mail program may have wrapped the line right after the #.
	_, fragment, _ := strings.Cut(link, InFragment)
	fragment = strings.TrimLeft(fragment, "> \t\r\n")
	if strings.HasPrefix(fragment, "/") {
		path, tail = locateInPath(fragment)
		if path != "" {
			return path, tail
		}
	}
	return locateInPath(link)
}

// locateInPath takes the last of the link paths, since a sub-path may look like one.
func locateInPath(link string) (path, tail string) {
	if end := strings.IndexAny(link, "?#"); end >= 0 {
		link = link[:end]
	}
	last := -1
	for _, candidate := range []string{KernelPath, ComparePath, ShortPath} {
		if at := strings.LastIndex(link, candidate); at > last {
			last, path, tail = at, candidate, link[at+len(candidate):]
		}
	}
	return path, tail
}

func leadingToken(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool { return lex.EndsWord(r) && r != '-' })
	if end >= 0 {
		text = text[:end]
	}
	return strings.TrimRight(text, "-_")
}
