package static

import (
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"strings"
	"sync"
)

// Inlined is what a page holds that loads nothing, and the Content-Security-Policy that allows just that.
type Inlined struct{ Style, Script, Policy string }

// Inline gives the site's styles and the script of a single file. Of the fonts it has only the one that cells are measured in.
var Inline = sync.OnceValue(func() Inlined {
	const mono = "jetbrains-mono-latin-wght-normal.woff2"
	style := regexp.MustCompile(`@font-face\{[^}]*\}`).ReplaceAllStringFunc(string(read("app.css")), func(face string) string {
		if !strings.Contains(face, mono) {
			return ""
		}
		return strings.Replace(face, "./"+mono, "data:font/woff2;base64,"+base64.StdEncoding.EncodeToString(read(mono)), 1)
	})
	inlined := Inlined{Style: style + string(read("file.css")), Script: string(read("file.js"))}
	inlined.Policy = "default-src 'none'; base-uri 'none'; form-action 'none'; font-src data:; img-src data:; style-src " +
		Digest(inlined.Style) + "; script-src " + Digest(inlined.Script)
	return inlined
})

// Digest is the source by which a Content-Security-Policy allows an inline script or style.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
