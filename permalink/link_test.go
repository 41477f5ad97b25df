package permalink

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"kernmap/engine"
	"kernmap/engine/diag"
)

const kernelText = "define amdgpu_kernel void @scale(i8 %mode, ptr addrspace(1) %out) {\n  ret void\n}\n"

func example() State {
	options := engine.Options{CPU: "gfx90a", Preload: new(0), Defaults: engine.Defaults{}.Resolved()}
	return State{Sides: []Side{{Text: kernelText, Options: options}}, View: url.Values{"tab": {"table"}}}
}

func codeOf(err error) diag.Code {
	if err == nil {
		return "no error"
	}
	return diag.From(err).Code
}

var plainWriter, _ = flate.NewWriter(nil, flate.BestSpeed)

// tokenOf follows the documented format with the standard library's compressor.
func tokenOf(payload string) string {
	var packed bytes.Buffer
	plainWriter.Reset(&packed)
	_, _ = plainWriter.Write([]byte(payload))
	_ = plainWriter.Close()
	return seal([]byte("1" + base64.RawURLEncoding.EncodeToString(packed.Bytes())))
}

func anyState() *rapid.Generator[State] {
	word := rapid.Map(rapid.String(), strings.TrimSpace)
	side := rapid.Custom(func(t *rapid.T) Side {
		return Side{
			Text: rapid.OneOf(rapid.String(), rapid.Just(kernelText), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })).Draw(t, "text"),
			Options: engine.Options{
				Kernel: word.Draw(t, "kernel"), CPU: word.Draw(t, "cpu"), Values: word.Draw(t, "values"),
				LLVM:       rapid.SampledFrom([]int{0, 19, 22}).Draw(t, "llvm"),
				CodeObject: rapid.SampledFrom([]int{0, 4, 6}).Draw(t, "code object"),
				Preload:    rapid.Ptr(rapid.IntRange(0, 99), true).Draw(t, "preload"),
				Infer:      rapid.Bool().Draw(t, "infer"),
				Defaults:   rapid.SampledFrom([]engine.Defaults{engine.Defaults{}.Resolved(), {CPU: "gfx900", LLVM: 19, OS: "amdpal"}}).Draw(t, "defaults"),
			},
		}
	})
	return rapid.Custom(func(t *rapid.T) State {
		return State{
			Sides: rapid.SliceOfN(side, 1, 2).Draw(t, "sides"),
			View:  rapid.MapOf(rapid.String(), rapid.SliceOfN(rapid.String(), 1, 3)).Draw(t, "view"),
		}
	})
}

func TestLinksRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		state := anyState().Draw(t, "state")
		link := state.URL("https://example.org/tools/")
		if last := rune(link[len(link)-1]); !unicode.IsLetter(last) && !unicode.IsDigit(last) {
			t.Fatalf("%s ends in punctuation", link)
		}
		got, err := Parse(link)
		if err != nil || !reflect.DeepEqual(got, state) {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestLinkHoldsTodaysDefaults(t *testing.T) {
	state, err := Parse(State{Sides: []Side{{Text: kernelText}}}.Path())
	if err != nil || state.Sides[0].Options.Defaults != (engine.Defaults{}).Resolved() {
		t.Fatalf("got %+v, %v", state, err)
	}
}

func TestPastedForms(t *testing.T) {
	link := example().URL("https://example.org/k/c/s")
	for _, form := range []string{
		link, " " + link + "\r\n", "<" + link + ">", link + ".", "(" + link + "),", "[map](" + link + ")", "_" + link + "_",
		"`" + link + "`", link + "/", link + "?utm_source=/k/x", link + "#field-3", "see " + link + " for it", "\ufeff" + link + "\u00a0",
		link[:70] + "\r\n" + link[70:], "> " + link[:70] + "\n> " + link[70:] + "\n", example().URL("localhost:8080" + EmbedPath),
	} {
		if got, err := Parse(form); err != nil || !reflect.DeepEqual(got, example()) {
			t.Errorf("%q: got %+v, %v", form, got, err)
		}
	}
}

func TestEveryCutAndChangeIsNoticed(t *testing.T) {
	token := example().Token()
	for i := range token {
		changed := token[:i] + string(token[i]^1) + token[i+1:]
		for _, bad := range []string{token[:i], token[i+1:], token[:i] + token[i+1:], changed} {
			if _, err := Decode(bad); codeOf(err) != Damaged {
				t.Fatalf("%q: got %v", bad, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	const defaults = "default-cpu=gfx942&default-llvm=22&default-os=amdhsa"
	const side = defaults + "\n1\nx"
	for name, c := range map[string]struct {
		link string
		code diag.Code
	}{
		"well formed":     {KernelPath + tokenOf("\n"+side), "no error"},
		"another site":    {"https://example.org/z/abc", NotALink},
		"short link":      {"https://example.org/s/abc", NotALink},
		"wrong path":      {ComparePath + example().Token(), Damaged},
		"newer format":    {KernelPath + seal([]byte("2abc")), Newer},
		"newer option":    {KernelPath + tokenOf("\nwave=32&"+side), Newer},
		"newer release":   {KernelPath + tokenOf("\nllvm=99&"+side), Newer},
		"newer default":   {KernelPath + tokenOf("\n"+strings.Replace(side, "22", "99", 1)), Newer},
		"no defaults":     {KernelPath + tokenOf("\n\n1\nx"), Damaged},
		"no side":         {KernelPath + tokenOf("\n"), Damaged},
		"three sides":     {ComparePath + tokenOf("\n"+side+side+side), Damaged},
		"length too long": {KernelPath + tokenOf("\n"+defaults+"\n2\nx"), Damaged},
		"not deflate":     {KernelPath + seal([]byte("1____")), Damaged},
		"vast":            {KernelPath + tokenOf(strings.Repeat("\n", MaxPayload+1)), diag.TooLarge},
	} {
		if _, err := Parse(c.link); codeOf(err) != c.code {
			t.Errorf("%s: got %v, want %s", name, err, c.code)
		}
	}
}

func TestIsLink(t *testing.T) {
	for text, want := range map[string]bool{"<https://example.org/k/1": true, "http://h/c/": true, "k/1.ll": false, kernelText: false} {
		if IsLink(text) != want {
			t.Errorf("IsLink(%q) is not %v", text, want)
		}
	}
}

// FuzzParse also seals its input, as a token and as a payload, so that it gets past the checksum.
func FuzzParse(f *testing.F) {
	var payload strings.Builder
	example().writePayload(&payload)
	token := example().Token()
	f.Add(example().URL(DefaultBase))
	f.Add(token[:len(token)-checksumLength])
	f.Add(payload.String())
	f.Fuzz(func(t *testing.T, input string) {
		for _, link := range []string{input, KernelPath + seal([]byte(input)), KernelPath + tokenOf(input)} {
			state, err := Parse(link)
			if err != nil {
				if codeOf(err) == "failed" {
					t.Fatalf("no clear diagnostic: %v", err)
				}
				continue
			}
			if again, err := Parse(state.Path()); err != nil || !reflect.DeepEqual(again, state) {
				t.Fatalf("%+v came back as %+v, %v", state, again, err)
			}
		}
	})
}

func TestStaticSiteLinks(t *testing.T) {
	path := example().Path()
	for base, want := range map[string]string{
		"https://example.org/km/#":      "https://example.org/km/#",
		"https://example.org/km#/":      "https://example.org/km/#",
		"https://example.org/c/#":       "https://example.org/c/#",
		"https://Team.GitHub.io/km/":    "https://Team.GitHub.io/km/#",
		"https://team.gitlab.io":        "https://team.gitlab.io/#",
		"https://example.org/github.io": "https://example.org/github.io",
	} {
		if got := example().URL(base); got != want+path {
			t.Errorf("on %s the link is %s", base, got)
		}
		for _, form := range []string{want + path, "<" + want + path + ">.", want + EmbedPath + path, want + path + "#field", want + "\n> " + path} {
			if got, err := Parse(form); err != nil || !reflect.DeepEqual(got, example()) {
				t.Errorf("%s opens as %v, %v", form, got, err)
			}
		}
	}
	if _, err := Parse("https://example.org/?from=mail#" + path); err != nil {
		t.Errorf("a query before the fragment: %v", err)
	}
}
