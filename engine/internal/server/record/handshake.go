package record

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// legacy is the newest protocol version that begins with initialize.
const legacy = "2025-11-25"

// handshakeError is a failure before the server has said what it is.
type handshakeError struct{ error }

func (e handshakeError) Unwrap() error { return e.error }

func isHandshakeError(err error) bool {
	_, ok := errors.AsType[handshakeError](err)
	return ok
}

// versions are the protocol versions that a server says it speaks.
type versions []string

func versionsIn(list jsondoc.Doc) (named versions) {
	_ = json.Unmarshal([]byte(list), &named) // anything but a list of strings names none
	return named
}

func (v versions) hasModern() bool { return slices.Contains(v, declaration.Modern) }

func (v versions) hasLegacy() bool {
	return slices.ContainsFunc(v, func(version string) bool { return version <= legacy })
}

// discovery is what a server said to server/discover.
type discovery struct {
	// greeting is empty unless the server speaks the modern protocol.
	greeting jsondoc.Doc
	// demanded is set if the server refused the version: it is every version that the server speaks.
	demanded versions
}

// rulesOutLegacy reports whether initialize must not be tried. A greeting's supportedVersions
// cannot tell, since many servers of both eras leave their legacy versions out of it.
func (d discovery) rulesOutLegacy() bool { return len(d.demanded) > 0 && !d.demanded.hasLegacy() }

// discover is the modern handshake. It asks once more if the server refuses a version that it also names.
func (c *client) discover(ctx context.Context, patience time.Duration) (found discovery, err error) {
	c.speak(declaration.Modern)
	greeting, err := c.callBriefly(ctx, patience, "server/discover", "{}")
	if refused, ok := errors.AsType[*refusal](err); ok && refused.answer.Code == mcp.CodeUnsupportedProtocolVersion {
		found.demanded = versionsIn(jsondoc.Doc(refused.answer.Data).At("supported"))
		switch {
		case found.demanded.hasModern():
			greeting, err = c.call(ctx, "server/discover", "{}")
		case found.rulesOutLegacy():
			err = fmt.Errorf("the server speaks only %s, and this release of dyetrace speaks up to %s", strings.Join(found.demanded, ", "), declaration.Modern)
		}
	}
	if err != nil {
		return found, err
	}
	if !versionsIn(greeting.At("supportedVersions")).hasModern() {
		return found, fmt.Errorf("the server does not speak %s", declaration.Modern)
	}
	found.greeting = greeting
	return found, nil
}

// initialize is the legacy handshake.
func (c *client) initialize(ctx context.Context, patience time.Duration) (greeting jsondoc.Doc, err error) {
	c.speak("")
	hello := c.hello()
	params := jsondoc.Doc("").With("protocolVersion", jsondoc.Of(min(hello.ProtocolVersion, legacy))).With("capabilities", hello.Capabilities).With("clientInfo", hello.ClientInfo)
	greeting, err = c.callBriefly(ctx, patience, "initialize", params)
	if err != nil {
		return "", err
	}
	c.speak(min(greeting.Get("protocolVersion").Str, legacy))
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	if err := c.conn.Write(ctx, &jsonrpc.Request{Method: "notifications/initialized", Params: []byte("{}")}); err != nil {
		return "", err
	}
	return greeting, nil
}
