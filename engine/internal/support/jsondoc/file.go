package jsondoc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/google/renameio/v2"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 returns a file's bytes as UTF-8, going by its byte order mark.
func UTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(utf.BOMOverride(transform.Nop), data)
	return text, err
}

// ReadText reads a file as UTF8 does, with no copy of it on the way.
func ReadText(path string) (Doc, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder
	if info, err := file.Stat(); err == nil {
		text.Grow(int(info.Size()))
	}
	_, err = io.Copy(&text, transform.NewReader(file, utf.BOMOverride(transform.Nop)))
	return Doc(text.String()), err
}

// Decode reads a JSON file's bytes into value. An error names its line.
func Decode(data []byte, value any) error {
	data, err := UTF8(data)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, value)
	line := func(offset int64) int { return bytes.Count(data[:offset], []byte("\n")) + 1 }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be a JSON %s", line(wrong.Offset), cmp.Or(wrong.Field, "the file"), wrong.Value)
	}
	return err
}

// CheckFormat refuses a stored format that this release cannot read.
func CheckFormat(what string, found, newest int) error {
	switch {
	case found > newest:
		return fmt.Errorf("this %s has format %d, and this dyetrace reads up to %d: upgrade dyetrace", what, found, newest)
	case found < 1:
		return fmt.Errorf("not a dyetrace %s: it names no format", what)
	}
	return nil
}

// ReadFile reads a file of a versioned format into value.
func ReadFile(path, what string, newest int, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return DecodeFile(path, data, what, newest, value)
}

// DecodeFile is ReadFile for a file's bytes. Its path is for errors.
func DecodeFile(path string, data []byte, what string, newest int, value any) error {
	var head struct{ Format int }
	if err := Decode(data, &head); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	if err := CheckFormat(what, head.Format, newest); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := Decode(data, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}

// ReadStrictly reads a file that people edit into value, and refuses a field that value lacks.
func ReadStrictly(path string, value any) error {
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = UTF8(data)
	}
	if err != nil {
		return err
	}
	if err := Decode(data, value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	if err := strict.Decode(value); err != nil {
		field := strings.TrimPrefix(err.Error(), "json: unknown field ")
		before, _, _ := bytes.Cut(data, []byte(field))
		return fmt.Errorf("%s: line %d: unknown field %s", path, bytes.Count(before, []byte("\n"))+1, field)
	}
	return nil
}

// Indented is the value as the text of a file.
func Indented(value any) []byte {
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(Of(value)), "", "  "); err != nil {
		panic(err) // Of returns valid JSON
	}
	return append(out.Bytes(), '\n')
}

// WriteFile writes the value so that a crash leaves the old file or the new one.
func WriteFile(path string, value any) error {
	return renameio.WriteFile(path, Indented(value), 0o644)
}

// Lines is the value as the text of a file, in which only the objects and lists that opens chooses take several lines.
func Lines(value any, opens func(path []string) bool) []byte {
	var out bytes.Buffer
	var write func(value Value, path []string)
	write = func(value Value, path []string) {
		if len(value.Raw) <= len("{}") || !value.IsObject() && !value.IsArray() || len(path) > 0 && !opens(path) {
			out.WriteString(value.Raw)
			return
		}
		indent, separator := strings.Repeat("  ", len(path)), value.Raw[:1]
		for key, child := range value.ForEach {
			out.WriteString(separator + "\n" + indent + "  ")
			if value.IsObject() {
				out.WriteString(key.Raw + ": ")
			}
			write(child, append(path, key.Str))
			separator = ","
		}
		out.WriteString("\n" + indent + value.Raw[len(value.Raw)-1:])
	}
	write(Of(value).Parse(), nil)
	return append(out.Bytes(), '\n')
}

// Reviewable is Indented for a file with a server's text that people read and commit.
func Reviewable(value any) []byte { return Escape(Indented(value)) }

// Escape writes the characters that a terminal obeys or an editor hides as JSON's escapes, which mean the same within a string.
func Escape(text []byte) []byte {
	var out bytes.Buffer
	for _, r := range string(text) {
		if r == '\n' || r == '\t' || !unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.Bytes()
}
