package outline

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
)

// FromTypeScript reads the first function in a declaration, such as
// "tools.shop.find({ /** The order. */ id: string }): Promise<unknown>", with the type aliases before it.
// With an error it still returns what it could read.
func FromTypeScript(declaration string) (input, output *Schema, err error) {
	p := &parser{rest: declaration, aliases: map[string]*node{}}
	for _, match := range aliasStart.FindAllStringSubmatch(declaration, -1) {
		p.aliases[match[1]] = &node{}
	}
	for p.advance(); p.token != "(" && p.token != ""; {
		comments, previous := p.comments, p.token
		p.advance()
		if alias := p.aliases[p.token]; alias != nil && previous == "type" {
			p.advance()
			p.expect("=")
			*alias = *p.union()
			alias.prose = strings.TrimSpace(strings.Join(append(comments, alias.prose), "\n"))
		}
	}
	arguments, returned := &node{}, &node{}
	p.expect("(")
	if p.token != ")" {
		if slices.Contains([]string{"arg", "args", "input"}, p.token) {
			p.advance()
			p.accept("?")
			p.expect(":")
		}
		arguments = p.union()
	}
	p.expect(")")
	if p.accept(":") {
		returned = p.union()
	}
	// Some apps spell a whole MCP result out, of which the output schema describes one field.
	if structured := returned.byName["structuredContent"]; structured != nil && returned.byName["content"] != nil && returned.byName["isError"] != nil {
		returned = structured
	}
	return &Schema{root: arguments, aliases: p.aliases}, &Schema{root: returned, aliases: p.aliases}, p.err
}

var aliasStart = regexp.MustCompile(`(?m)^\s*type ([\w$]+) =`)

// parser reads the small part of TypeScript that apps write for a JSON Schema.
type parser struct {
	// token is "" at the end. comments are those that stand before it.
	token    string
	comments []string
	rest     string
	depth    int
	err      error
	// aliases are by name. A type may use one before its definition, which then fills the node in.
	aliases map[string]*node
}

func (p *parser) advance() {
	p.comments = nil
	for {
		p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
		var comment string
		switch {
		case strings.HasPrefix(p.rest, "//"):
			comment, p.rest, _ = strings.Cut(p.rest[2:], "\n")
		case strings.HasPrefix(p.rest, "/*"):
			comment, p.rest, _ = strings.Cut(p.rest[2:], "*/")
			comment = withoutStars(comment)
		default:
			length := tokenLength(p.rest)
			p.token, p.rest = p.rest[:length], p.rest[length:]
			return
		}
		p.comments = append(p.comments, strings.TrimSpace(comment))
	}
}

// withoutStars takes the "*" from the start of each line of a JSDoc comment.
func withoutStars(comment string) string {
	var text strings.Builder
	for line := range strings.Lines(comment) {
		text.WriteString(strings.TrimPrefix(strings.TrimLeft(line, " \t"), "*"))
	}
	return text.String()
}

// tokenLength measures a string, a name, a number or one mark.
func tokenLength(text string) int {
	if strings.HasPrefix(text, `"`) {
		return len(gjson.Parse(text).Raw)
	}
	isNumber := text != "" && (text[0] == '-' || unicode.IsDigit(rune(text[0])))
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || isNumber && strings.ContainsRune(".+-", r)
	})
	_, first := utf8.DecodeRuneInString(text)
	return max(len(text)-len(rest), first)
}

func (p *parser) accept(token string) bool {
	found := p.token == token
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail(fmt.Sprintf("%q", token))
	}
}

// fail notes the first error, and ends the reading.
func (p *parser) fail(expected string) {
	if p.err == nil {
		p.err = fmt.Errorf("found %q in place of %s", excerpt.Start(p.token, 20), expected)
	}
	p.token, p.rest = "", ""
}

func (p *parser) union() *node {
	const deepest = 1000
	p.depth++
	if p.depth > deepest {
		p.fail("a shallower type")
	}
	defer func() { p.depth-- }()

	var branches []*node
	for p.accept("|"); len(branches) == 0 || p.accept("|"); {
		comments := p.comments
		branch := p.intersection()
		branch.prose = strings.Join(comments, "\n")
		if branch.branches != nil && comments == nil {
			branches = append(branches, branch.branches...)
		} else {
			branches = append(branches, branch)
		}
	}
	if len(branches) == 1 || !slices.ContainsFunc(branches, (*node).saysSomething) {
		return branches[0]
	}
	return &node{branches: branches}
}

func (p *parser) intersection() *node {
	var parts []*node
	for len(parts) == 0 || p.accept("&") {
		part := p.primary()
		for p.accept("[") {
			p.expect("]")
			part = arrayOf(part)
		}
		parts = append(parts, part)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return &node{parts: parts}
}

func arrayOf(element *node) *node {
	return &node{types: []string{"array"}, children: []child{{itemsRole, element}}}
}

func (p *parser) primary() *node {
	token := p.token
	first, _ := utf8.DecodeRuneInString(token)
	switch {
	case p.accept("{"):
		return p.object()
	case p.accept("["):
		return p.tuple()
	case p.accept("("):
		defer p.expect(")")
		return p.union()
	case token != "null" && gjson.Valid(token):
		p.advance()
		return &node{values: []gjson.Result{gjson.Parse(token)}}
	case unicode.IsLetter(first) || first == '_':
		p.advance()
		return p.named(token)
	}
	p.fail("a type")
	return &node{}
}

// named reads the arguments of a type with a name.
func (p *parser) named(name string) *node {
	var arguments []*node
	if p.accept("<") {
		for len(arguments) == 0 || p.accept(",") {
			arguments = append(arguments, p.union())
		}
		p.expect(">")
	}
	switch {
	case slices.Contains([]string{"string", "number", "boolean", "null"}, name):
		return &node{types: []string{name}}
	case p.aliases[name] != nil:
		return &node{parts: []*node{p.aliases[name]}}
	case len(arguments) == 0:
		return &node{isNever: name == "never"}
	case strings.HasSuffix(name, "Array"):
		return arrayOf(arguments[0])
	case name == "Record":
		return &node{types: []string{"object"}, children: []child{{valuesRole, arguments[len(arguments)-1]}}}
	}
	// Promise and the like only wrap a type.
	return arguments[0]
}

func (p *parser) object() *node {
	object := &node{types: []string{"object"}}
	for p.token != "" && !p.accept("}") {
		comments, name := p.comments, p.token
		isIndex := p.accept("[")
		if isIndex {
			p.advance()
			p.expect(":")
			p.union()
			p.expect("]")
		} else {
			p.advance()
		}
		isOptional := p.accept("?")
		p.expect(":")
		value := p.union()
		// A comment may also follow its property.
		if p.token == ";" || p.token == "," || p.token == "}" {
			comments = append(comments, p.comments...)
		}
		value.prose = strings.TrimSpace(strings.Join(append(comments, value.prose), "\n"))
		if name[0] == '"' {
			name = gjson.Parse(name).Str
		}
		if isIndex {
			object.children = append(object.children, child{valuesRole, value})
		} else {
			object.addProperty(name, value)
		}
		if !isIndex && !isOptional {
			object.required = append(object.required, name)
		}
		if !p.accept(";") {
			p.accept(",")
		}
	}
	return object
}

func (p *parser) tuple() *node {
	list := &node{types: []string{"array"}, tuple: &tuple{}}
	for p.token != "" && !p.accept("]") {
		isRest := p.token == "."
		for p.accept(".") {
		}
		element := p.union()
		list.children = append(list.children, child{itemRole(index(len(list.children))), element})
		if isRest {
			list.tuple.rest = element
		} else {
			list.tuple.elements = append(list.tuple.elements, element)
		}
		if !p.accept("?") && !isRest {
			list.tuple.required++
		}
		p.accept(",")
	}
	return list
}
