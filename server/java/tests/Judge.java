import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** For each line of a regex, a tab and a text, prints what Java makes of them. */
public class Judge {
    public static void main(String[] arguments) throws Exception {
        StringBuilder verdicts = new StringBuilder();
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            String[] parts = line.split("\t", -1);
            try {
                Matcher matcher = Pattern.compile(parts[0]).matcher(parts[1]);
                verdicts.append(matcher.matches() ? "match\n" : "no\n");
            } catch (PatternSyntaxException invalid) {
                verdicts.append("invalid\n");
            }
        }
        System.out.print(verdicts);
    }
}
