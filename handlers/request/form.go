package request

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"

	"kernmap/engine"
	"kernmap/engine/diag"
)

const (
	maxParts = 1000
	// maxEncoded bounds a URL-encoded form: two texts, with half of their bytes escaped.
	maxEncoded = 4 * engine.MaxText
)

// File is an uploaded file.
type File = engine.NamedFile

// Fields are a form's fields. Values holds the query's too, after the body's.
type Fields struct {
	Values url.Values
	Files  map[string][]File
}

// IsMultipart reports whether the body is a multipart form.
func IsMultipart(r *http.Request) bool { return boundary(r) != "" }

func boundary(r *http.Request) string {
	media, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if media != "multipart/form-data" {
		return ""
	}
	return parameters["boundary"]
}

// Form reads a multipart or URL-encoded form. Unlike net/http it copies no file, to memory or to disk.
func Form(r *http.Request) (Fields, error) {
	body := r.Body.(*heldBody)
	if body.fields != nil {
		return *body.fields, nil
	}
	var fields Fields
	var err error
	if IsMultipart(r) {
		fields, err = readParts(body.data, boundary(r))
	} else {
		fields, err = readEncoded(body.data)
	}
	if err != nil {
		return Fields{}, err
	}
	for key, values := range r.URL.Query() {
		fields.Values[key] = append(fields.Values[key], values...)
	}
	body.fields = &fields
	return fields, nil
}

func readEncoded(data []byte) (Fields, error) {
	if len(data) > maxEncoded {
		return Fields{}, fieldTooLarge()
	}
	values, err := url.ParseQuery(string(data))
	if err != nil {
		return Fields{}, badForm()
	}
	return Fields{Values: values}, nil
}

// readParts packs each part's content into the front of data, which the multipart reader has already passed.
func readParts(data []byte, boundary string) (Fields, error) {
	fields := Fields{Values: url.Values{}, Files: map[string][]File{}}
	parts := multipart.NewReader(bytes.NewReader(data), boundary)
	free := data
	for range maxParts {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a form that is cut short wraps EOF
			return fields, nil
		}
		if err != nil {
			return Fields{}, badForm()
		}
		n := 0
		for err == nil {
			var more int
			more, err = part.Read(free[n:])
			n += more
		}
		content := free[:n:n]
		free = free[n:]
		switch {
		case !errors.Is(err, io.EOF):
			return Fields{}, badForm()
		case part.FileName() != "":
			fields.Files[part.FormName()] = append(fields.Files[part.FormName()], File{Name: part.FileName(), Data: content})
		case n > 2*engine.MaxText: // a browser sends each newline as two bytes
			return Fields{}, fieldTooLarge()
		default:
			fields.Values.Add(part.FormName(), string(content))
		}
	}
	return Fields{}, diag.Errorf(diag.TooLarge, "the form has more than the limit of %d fields", maxParts)
}

func badForm() error {
	return diag.Errorf(BadRequest, "the body is not a well-formed form").
		Try("Send multipart/form-data, as curl -F does.")
}

func fieldTooLarge() error {
	return diag.Errorf(diag.TooLarge, "the text is larger than the limit of %d MiB", engine.MaxText>>20).
		Try("Cut it down to the kernel. Send a binary as a file.")
}
