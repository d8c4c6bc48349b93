<limit>
  <counter>LINE</counter>
  <minimum>0.92</minimum>
</limit>
