package request

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func post(media string, body []byte) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/?from=query", nil)
	Hold(r, bytes.Clone(body))
	r.Header.Set("Content-Type", media)
	return r
}

func TestPartsSurviveBeingPackedInPlace(t *testing.T) {
	content := rapid.Custom(func(t *rapid.T) string {
		piece := rapid.OneOf(rapid.String(), rapid.Just("\r\n--")).Draw(t, "piece")
		return strings.Repeat(piece, rapid.IntRange(0, 5000).Draw(t, "times"))
	})
	rapid.Check(t, func(t *rapid.T) {
		contents := rapid.SliceOfN(content, 0, 5).Draw(t, "contents")
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		for i, text := range contents {
			file, _ := form.CreateFormFile(strconv.Itoa(i), "kernel.ll")
			_, _ = file.Write([]byte(text))
			_ = form.WriteField(strconv.Itoa(i), text)
		}
		_ = form.Close()
		r := post(form.FormDataContentType(), body.Bytes())
		for range 2 {
			fields, err := Form(r)
			if err != nil || fields.Values.Get("from") != "query" {
				t.Fatalf("got %v, %v", fields.Values, err)
			}
			for i, text := range contents {
				if name := strconv.Itoa(i); string(fields.Files[name][0].Data) != text || fields.Values.Get(name) != text {
					t.Fatalf("part %d changed", i)
				}
			}
		}
	})
}

const (
	formMedia = "multipart/form-data; boundary=b"
	onePart   = "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\ntext\r\n"
)

func TestBadForms(t *testing.T) {
	for _, c := range []struct {
		media, body string
		status      int
	}{
		{formMedia, onePart, http.StatusBadRequest},
		{formMedia, "no boundary", http.StatusBadRequest},
		{formMedia, strings.Repeat(onePart, maxParts+1) + "--b--", http.StatusRequestEntityTooLarge},
		{"application/x-www-form-urlencoded", "a=%zz", http.StatusBadRequest},
	} {
		if _, err := Form(post(c.media, []byte(c.body))); err == nil || Status(err) != c.status {
			t.Errorf("%.40q: got %v, want status %d", c.body, err, c.status)
		}
	}
}

func FuzzForm(f *testing.F) {
	f.Add([]byte(onePart + onePart + "--b--"))
	f.Fuzz(func(t *testing.T, body []byte) {
		fields, _ := Form(post(formMedia, body))
		if text := fields.Values.Get("a"); !bytes.Contains(body, []byte(text)) {
			t.Fatalf("%q is not in the body", text)
		}
	})
}
