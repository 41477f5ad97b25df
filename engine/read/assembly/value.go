package assembly

import (
	"strconv"
	"strings"

	"kernmap/engine/read/stated"
)

// value is a number, unless it depends on something that the text does not decide.
type value struct {
	n         int64
	dependsOn string
}

func (v value) known() bool { return v.dependsOn == "" }

func (v value) stated(line int) stated.Value {
	if !v.known() {
		return stated.Value{DependsOn: asSymbol(v.dependsOn), Line: line}
	}
	return stated.Value{N: int(v.n), Known: true, Line: line}
}

// asSymbol spells a cause as one short symbol, quoted if need be, so that it reads back as the same cause.
func asSymbol(cause string) string {
	const longest, longestEscape = 80, 4
	isPlain := len(cause) <= longest && leadingSymbol(cause) == cause && strings.IndexAny(cause, `"0123456789`) != 0
	isQuoted := len(cause) <= longest*longestEscape+2 && strconv.QuoteToASCII(unquote(cause)) == cause
	if isPlain || isQuoted {
		return cause
	}
	return strconv.QuoteToASCII(cause[:min(len(cause), longest)])
}
