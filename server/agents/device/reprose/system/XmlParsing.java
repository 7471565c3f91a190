package reprose.system;

import android.util.Xml;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.ContentHandler;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.XMLReader;
import reprose.boot.Call;
import reprose.boot.Hook;

/** Android's SAX parser is native code, so the JDK's takes its place. */
public final class XmlParsing {
  private XmlParsing() {}

  @Hook("android.util.Xml#parse")
  public static Object parse(Call call)
      throws IOException, SAXException, ParserConfigurationException {
    InputSource source = new InputSource();
    if (call.args[0] instanceof InputStream bytes) source.setByteStream(bytes);
    else
      source.setCharacterStream(
          call.args[0] instanceof Reader text ? text : new StringReader(call.arg(0)));
    if (call.args[1] instanceof Xml.Encoding encoding)
      source.setEncoding(Reflect.get(encoding, "expatName"));
    XMLReader reader = SAXParserFactory.newDefaultNSInstance().newSAXParser().getXMLReader();
    reader.setEntityResolver((publicId, systemId) -> new InputSource(new StringReader("")));
    reader.setContentHandler(call.first(ContentHandler.class));
    reader.parse(source);
    return null;
  }
}
