# Records which line calls which method of a checkout, for bench/measure/outlines.js. In the checkout, run its tests with
# RUBYOPT=-r<this file>. It adds to calls.tsv there: the file and line of the call, then those of the method, then its name.
root = "#{Dir.pwd}/"
calls = {}
trace = TracePoint.new(:call) do |event|
  site = caller_locations(2, 1).first
  files = [site&.absolute_path, File.expand_path(event.path, root)]
  next unless files.all? { |file| file&.start_with?(root) }

  from, to = files.map { |file| file.delete_prefix(root) }
  calls[[from, site.lineno, to, event.lineno, event.method_id].join("\t")] = true
end
trace.enable
at_exit do
  trace.disable
  File.write("#{root}calls.tsv", calls.keys.map { |call| "#{call}\n" }.join, mode: 'a')
end
