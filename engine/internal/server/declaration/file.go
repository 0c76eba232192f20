package declaration

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// File is a text file of a workspace or a skill. Apps take its front matter for settings, so only its body is followed.
type File struct {
	Path string `json:"path,omitempty"`
	// Header is any byte order mark and front matter, as they were saved.
	Header string `json:"header,omitempty"`
	Body   string `json:"body"`
	// Saved is the whole file, if it is not in UTF-8. Header and Body then have what can be read of it.
	Saved []byte `json:"saved,omitempty"`
}

// headerForm matches a file's header. Its group is the YAML.
var headerForm = regexp.MustCompile(`\A\x{feff}?(?:---[ \t]*\r?\n((?s:.*?\n)??)---[ \t]*(?:\r?\n|\z))?`)

// ReadFile splits a file's bytes.
func ReadFile(path string, data []byte) File {
	file, text := File{Path: path}, string(data)
	if strings.ToValidUTF8(text, "") != text {
		decoded, _ := jsondoc.UTF8(data) // it replaces what it cannot decode
		file.Saved, text = data, strings.ToValidUTF8(string(decoded), "\ufffd")
	}
	file.Header = headerForm.FindString(text)
	file.Body = text[len(file.Header):]
	return file
}

// Bytes are what an app reads.
func (f File) Bytes() []byte {
	if f.Saved != nil {
		return f.Saved
	}
	return []byte(f.Header + f.Body)
}

// YAML is the front matter without its dashes, or "".
func (f File) YAML() string { return headerForm.FindStringSubmatch(f.Header)[1] }

// looseField matches a field of the front matter, with the indented lines that follow it.
var looseField = regexp.MustCompile(`(?m)^([^\s#][^:\n]*?)[ \t]*:[ \t]*(?:[>|][+-]?[ \t]*\r?$)?(.*(?:\n[ \t].*)*)`)

// FrontMatter has the fields of the front matter. If that is not valid YAML, they are
// read line by line, as lenient apps do, and the error says what is wrong.
func (f File) FrontMatter() (fields map[string]any, err error) {
	if err = yaml.Unmarshal([]byte(f.YAML()), &fields); err == nil {
		return fields, nil
	}
	fields = map[string]any{}
	for _, field := range looseField.FindAllStringSubmatch(f.YAML(), -1) {
		fields[field[1]] = strings.Trim(field[2], " \t\r\n\"'")
	}
	return fields, err
}

// MapBody writes only what edit changes, so reading a shared file is safe. A file that is not in UTF-8 stays as it is.
func (f *File) MapBody(source Source, edit Edit) {
	if edited := edit(source, f.Body); edited != f.Body && f.Saved == nil {
		f.Body = edited
	}
}
